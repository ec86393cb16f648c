"""What ten viewers of the page, one of them stalled, cost the loop.

python benchmarks/viewers.py [--rounds 20]

The loop runs flat out on 640x480 frames, as it does on a machine that is slower than its camera.
Spells with and without viewers alternate. The viewers are another process, as phones would be.
They need a core of their own, so measure on a quiet machine.
"""

import argparse
import multiprocessing
import selectors
import socket
import statistics
import tempfile
import threading
import time
from itertools import count, islice
from pathlib import Path

from fourseer.assistant.guides.advice import AdviceGuide
from fourseer.assistant.loop import Loop, Outlets
from fourseer.assistant.recording import Recording
from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.screens import Request
from fourseer.assistant.session import Session
from fourseer.assistant.setup import Setup
from fourseer.assistant.web.listener import bind
from fourseer.assistant.web.server import serving
from fourseer.assistant.web.site import Site
from fourseer.core.frame import Frame
from fourseer.hardware.base import Source
from fourseer.mcts.settings import Settings
from fourseer.synthetic.film import demo_film

VIEWERS = 10


class Footage(Source):
    """The demo's first move, played and taken back for ever."""

    name, is_live = "Footage", True

    def __init__(self) -> None:
        pictures = [frame.image for frame in islice(demo_film(), 20, 70)]
        self._pictures, self.frames = pictures + pictures[::-1], 0
        self.lap = len(self._pictures)

    def watch(self):
        for self.frames in count():
            yield Frame(self._pictures[self.frames % self.lap], self.frames, self.frames / 15)


def view(port: int, orders) -> None:
    """Watch between each two orders, and report the pictures a second that a viewer got."""
    while orders.recv():
        sockets, pictures, started = [], 0, time.monotonic()
        with selectors.DefaultSelector() as selector:
            for viewer in range(VIEWERS):
                for path in ("/video", "/api/events"):
                    sockets.append(connection := socket.create_connection(("127.0.0.1", port)))
                    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                    if viewer:  # the first never reads
                        selector.register(connection, selectors.EVENT_READ)
                    else:
                        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            while not orders.poll():
                for key, _ in selector.select(0.05):
                    pictures += key.fileobj.recv(1 << 20).count(b"image/jpeg")
        for connection in sockets:
            connection.close()
        orders.recv()
        orders.send(pictures / (VIEWERS - 1) / (time.monotonic() - started))


def rate(footage: Footage, laps: int = 3) -> float:
    """Over whole laps, since some frames are more work than others."""
    time.sleep(0.3)
    first, started = footage.frames, time.perf_counter()
    while footage.frames < first + laps * footage.lap:
        time.sleep(0.02)
    return (footage.frames - first) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    rounds, listener = parser.parse_args().rounds, bind(lan=False, port=0)
    orders, theirs = multiprocessing.Pipe()
    port = listener.getsockname()[1]
    multiprocessing.Process(target=view, args=(port, theirs), daemon=True).start()
    footage, results = Footage(), []
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Site(footage, Setup(), SavedGames(Path(folder))), listener, None, None) as screen,
        AdviceGuide(Settings(level="strong")) as coach,  # it soon stops thinking, and adds no noise
    ):
        outlets = Outlets(screen.announce, screens=[screen], tape=Recording(None, Path(folder)))
        loop = threading.Thread(target=Loop(footage, Session(Setup(), coach), outlets, False).run)
        loop.start()
        try:
            while coach.advice is None:  # the engine may have to compile
                time.sleep(0.1)
            for _ in range(rounds):
                alone = rate(footage)
                orders.send(True)
                watched = rate(footage)
                orders.send(False)
                results.append((alone, watched, 1 - watched / alone, orders.recv()))
        finally:
            screen.ask(Request.QUIT)
            loop.join()
    alone, watched, cost, received = map(statistics.median, zip(*results, strict=True))
    print(
        f"medians of {rounds} rounds: {alone:.0f} frames a second alone, {watched:.0f} with "
        f"{VIEWERS} viewers, a cost of {cost:.1%} (target under 10%); "
        f"each viewer that read got {received:.1f} pictures a second"
    )


if __name__ == "__main__":
    main()
