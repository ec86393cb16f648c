import socket
from contextlib import ExitStack

from fourseer.app.server import streams
from fourseer.hardware import phone
from fourseer.hardware.images import decode_image, encode_jpeg
from tests.app.table import board_of, photo, ringed_holes
from tests.hardware.fakes import eventually
from tests.web.served import QUICK, Table, events_of, served


def next_picture(video):
    length = next(line for line in video if line.startswith(b"Content-Length")).split()[1]
    video.readline()
    return decode_image(video.read(int(length)), "the video", 10**6)


def test_events_state_and_video_agree():
    table = Table()
    with served(table, QUICK) as client, client.open("/api/events") as stream:
        events = events_of(stream)
        assert next(events)["event"] == "state"
        client.follows("")
        table.game = "112233"
        position = next(e for e in events if e.get("board") == list(board_of("112233").rows))
        assert client.ask("/api/state")[1]["position"] == position
        assert next(e for e in events if e["event"] == "advice")["column"] == 4
        with client.open("/video") as video:
            assert ringed_holes(next_picture(video), tolerance=90) == [(5, 3)]


def test_a_stalled_viewer_is_dropped_and_viewers_are_limited(monkeypatch):
    def has_room():
        with client.open("/video") as video:
            return video.status == 200

    monkeypatch.setattr(streams, "MAX_VIEWERS", 1)
    monkeypatch.setattr(streams, "_REPEAT_SECONDS", 0.05)  # which soon fills its connection
    table = Table()
    with served(table) as client, ExitStack() as stack:
        stalled = stack.enter_context(socket.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", client.port))
        stalled.sendall(b"GET /video HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert b" 200 " in stalled.recv(100)
        assert not has_room()
        monkeypatch.setattr(streams, "STALLED_AFTER", 0.2)
        table.game = "4"
        client.follows("4")
        eventually(has_room)


def test_one_phone_at_a_time_is_the_camera(monkeypatch):
    def send(sender):
        with client.open(f"/api/camera?sender={sender}", encode_jpeg(photo("4"), 640)) as answer:
            return answer.status

    monkeypatch.setattr(phone, "SILENT_AFTER", 1000)
    with served(phone.PhoneCamera()) as client:
        eventually(lambda: "No phone" in (client.ask("/api/state")[1]["fault"] or ""))
        assert (send("one"), send("two")) == (204, 409)
        eventually(lambda: send("one") and client.ask("/api/state")[1]["position"])
        monkeypatch.setattr(phone, "SILENT_AFTER", 0)
        client.state_when(lambda state: state["in_doubt"] and "stopped" in (state["fault"] or ""))
        assert send("two") == 204
