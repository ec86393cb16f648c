"""How long `fourseer games` takes a second time with many saved games, against with none.

python benchmarks/listing.py --games 10000
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from fourseer.game.board import Player
from fourseer.game.line import Step
from fourseer.game.position import Position
from fourseer.game.record import GameRecord, Sighting, save_record


def seconds(data: str, *options: str) -> float:
    command = [sys.executable, "-m", "fourseer.main", "games", *options]
    started = time.perf_counter()
    subprocess.run(
        command, env={**os.environ, "FOURSEER_DATA": data}, capture_output=True, check=True
    )
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    count = parser.parse_args().games
    position, steps = Position.start(), []
    for column in (3, 3, 4):  # a summary's size does not grow with its game
        position = position.play(column)
        steps.append(Step(position.board, Player.X, column))
    names, seen = {Player.X: "red", Player.O: "yellow"}, (Sighting(0, None, position.board),)
    record = GameRecord(datetime.now().astimezone(), names, Player.X, False, tuple(steps), seen)
    with tempfile.TemporaryDirectory() as none, tempfile.TemporaryDirectory() as many:
        save_record(first := Path(many, "games", "game-0.json"), record)
        for number in range(1, count):
            first.with_stem(f"game-{number}").write_bytes(first.read_bytes())
        print(f"the first time: {seconds(many):.1f} s")
        for options in ((), ("--json",)):
            pairs = [(seconds(none, *options), seconds(many, *options)) for _ in range(3)]
            empty, full = map(min, zip(*pairs, strict=True))
            print(" ".join(["games", *options]) + f": {full:.2f} s, {full / empty:.1f} times none")


if __name__ == "__main__":
    main()
