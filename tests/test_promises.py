"""What the first release offered still works: commands, JSON, routes, Python names and files."""

import json
import shutil
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
import typer

import fourseer
from fourseer.app.server.access import load_access
from fourseer.hardware.base import TurnFlip
from fourseer.hardware.images import encode_jpeg, save_image
from fourseer.hardware.phone import PhoneCamera
from fourseer.lab.agents.names import parse_agent
from fourseer.main import app
from fourseer.mcts.settings import Settings
from fourseer.session.commands import Request
from tests.app.table import board_of, photo, run
from tests.app.test_keys import asked
from tests.app.test_overlay import view_of
from tests.web.served import Table, events_of, served

TESTS = Path(__file__).parent
RELEASE = tomllib.loads((TESTS / "samples" / "release-1.toml").read_text())
FIELDS = RELEASE["fields"]
STORED = {
    "profile-v1.json": "calibration/samples/profile-v1.json",
    "game-v1.json": "game/samples/game-v1.json",
    "champion-v1.json": "lab/samples/champion-v1.json",
    "tournament.json": "lab/samples/tournament-v1.json",
    "evolution.json": "lab/samples/evolution-v1.json",
}
RECORDING, ACCESS = "samples/recording", "web/samples/access-v1.json"
GUEST = """
from fourseer.lab.evaluations import basic, better

class Bot:
    def choose(self, position, seconds):
        assert all(hasattr(position, name) for name in {members!r}.split())
        return position.legal_columns()[0]

def judge(board):
    return basic(board) + better(board) + board.connect + len(board.rows)
"""


def missing(names, found):
    def has(value, path):
        for key in path.split("."):
            value = next(filter(None, value), {}) if isinstance(value, list) else value
            if key not in (value or {}):
                return False
            value = value[key]
        return True

    return [name for name in names.format(**FIELDS).split() if not has(found, name)]


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    """A game that is lost from sight, found, won and then spoilt, with one wrong label."""
    folder = tmp_path_factory.mktemp("promises")
    won = board_of("1122334")
    images = [photo("112233"), photo(won), photo("")[:60], photo(won.with_cell((5, 6), "X"))]
    for number, image in enumerate(images, 1):
        save_image(folder / f"{number}.jpg", image)
    (folder / "labels.jsonl").write_text(json.dumps({"file": "1.jpg", "rows": won.rows}))
    return folder


@pytest.fixture
def desk(tmp_path, monkeypatch, pictures, hasty_learning):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fourseer.lab.evolution.run._YARDSTICK_GAMES", {"random": 10})
    shutil.copytree(pictures, "pictures")
    shutil.copytree(TESTS / RECORDING, "recording")
    for name, sample in STORED.items():
        shutil.copy(TESTS / sample, name)


@pytest.mark.parametrize("name", RELEASE["commands"])
def test_each_option_is_accepted(name):
    """Parsed and not run: many contradict one another, or need a camera, a pin or a cluster."""
    command = typer.main.get_command(app).commands[name]
    arguments = RELEASE["commands"][name].format(**RELEASE["options"]).split()
    for end in range(len(arguments), 0, -1):  # or only the last of a repeated option is checked
        if end == len(arguments) or arguments[end].startswith("--"):
            assert not command.make_context(name, arguments[:end]).args


def test_each_agent_s_name_is_accepted():
    kinds = {parse_agent(name).kind for name in RELEASE["agents"].split()}
    assert len(kinds) == 11


def test_a_file_of_each_format_is_among_those_opened():
    """The runs open the stored files and the recording, and the routes' test opens the token."""
    files = [*STORED.values(), f"{RECORDING}/recording.json", ACCESS]
    documents = [json.loads((TESTS / name).read_text()) for name in files]
    assert {(one["format"], one["version"]) for one in documents} == {
        (f"fourseer-{name}", 1) for name in RELEASE["formats"].split()
    }


@pytest.mark.parametrize("promise", RELEASE["runs"], ids=lambda promise: promise["line"][:24])
def test_each_command_prints_its_fields(promise, desk, capsys):
    promise = dict(promise)
    done = run(capsys, *promise.pop("line").split(), "--json")
    assert done.status == promise.pop("status", 0), done.err
    assert promise.pop("says", "") in done.err
    assert len(done.objects) == promise.pop("count", len(done.objects))
    for event, names in promise.items():
        objects = done.objects if event == "all" else done.events(event)
        assert objects and not missing(names, objects[0]), event


def test_the_keys_of_the_window():
    view = view_of("4")
    live = [TurnFlip(), Request.NEXT_CAMERA, Request.SAVE_CLIP, Request.QUIT, Request.QUIT]
    assert asked([*"fcsq", "escape"], view) == live
    assert asked(["space", "n"], view, is_live=False) == [Request.PAUSE, Request.STEP]


def test_the_training_command_is_still_there():
    assert callable(import_module("fourseer.vision.discs.train").main)


def test_the_doctor_s_fields(capsys):
    findings = run(capsys, "doctor", "--json").objects
    assert findings and not any(missing("subject health detail", one) for one in findings)
    assert {one["health"] for one in findings} <= {"ok", "note", "problem"}


def test_the_python_names(tmp_path):
    promised = RELEASE["python"]
    (tmp_path / "game.txt").write_text("010101")
    keywords = promised["analyse"] | {"size": tuple(promised["analyse"]["size"])}
    advice = fourseer.analyse(position=tmp_path / "game.txt", **keywords)
    assert isinstance(advice, fourseer.Advice)
    assert (advice.column, advice.verdicts[0].outcome, advice.verdicts[0].proved) == (
        0,
        "win",
        True,
    )
    assert all(hasattr(advice, name) for name in promised["advice"].split())
    for name in promised["advice_methods"].split():
        assert getattr(advice, name)() and getattr(advice, name)(names={"X": "a", "O": "b"})
    with pytest.raises(fourseer.FourseerError) as raised:
        fourseer.analyse("4444444")
    assert isinstance(raised.value, ValueError)


def test_a_student_s_agent_and_evaluation(tmp_path, capsys):
    mine = tmp_path / "mine.py"
    mine.write_text(GUEST.format(members=RELEASE["python"]["position"]))
    done = run(capsys, "play", f"{mine}:Bot", f"alphabeta:depth=1,eval={mine}:judge")
    assert done.status == 0, done.err


def test_the_routes_with_the_stored_token(data_folder):
    (data_folder / "web").mkdir()
    shutil.copy(TESTS / ACCESS, data_folder / "web/access.json")
    token, table = load_access(data_folder).token, Table("11223")
    with served(table, Settings("mcts", playouts=50), token) as client:
        state = client.state_when(lambda state: state["advice"])
        assert not missing(FIELDS["state"], state)
        assert not missing(FIELDS["position"], state["position"])
        assert not missing(FIELDS["advice"], state["advice"])
        with client.open("/") as page:
            assert (page.status, page.getheader("Content-Type")[:9]) == (200, "text/html")
        assert client.ask("/api/state?token=sample-token-0123456789", headers={})[0] == 200
        status, refusal = client.ask("/api/state", headers={})
        assert 400 <= status < 500 and refusal["error"]
        with client.open("/api/events") as stream:
            events = events_of(stream)
            assert not missing(FIELDS["state"], next(events))
            client.control("save_clip")
            assert next(event for event in events if event["event"] == "notice")["message"]
        with client.open("/video") as video:
            assert video.getheader("Content-Type").startswith("multipart/x-mixed-replace")
        seen = client.ask("/api/photo", encode_jpeg(photo("44"), 640))[1]
        assert not missing("{photo} caption picture", seen)
        table.game = "112233"
        client.state_when(lambda state: state["position"]["board"][-2] == "OOO....")
        games = client.ask("/api/games")[1]
        assert not missing(FIELDS["games"], games)
        with client.open(games["games"][0]["review"]) as review:
            assert review.status == 200
        for action in RELEASE["http"]["actions"]:
            assert client.control(**action) == 202, action


def test_the_actions_of_a_replay():
    film = Table("4")
    film.is_live = False
    with served(film) as client:
        client.follows("4")
        assert all(client.control(**action) == 202 for action in RELEASE["http"]["replay_actions"])


def test_the_routes_of_a_phone_and_of_calibration(monkeypatch):
    monkeypatch.setattr("fourseer.app.server.calibrating.WATCH_SECONDS", 0.1)
    with served(PhoneCamera()) as client, client.open("/api/events") as stream:
        assert client.ask("/api/calibrate", b"")[0] == 202
        end = next(event for event in events_of(stream) if event.get("done"))
        assert end["event"] == "calibration" and not missing("message good picture", end)
        with client.open("/api/camera?sender=a", encode_jpeg(photo(""), 640)) as answer:
            assert answer.status == 204
