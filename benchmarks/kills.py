"""Kill `live --record` at random moments, and check that nothing announced is lost.

python benchmarks/kills.py [--kills 50]

The source is a video file, which `live` takes as fast as it can, so most kills land in real work.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

from replay_footage import FOURSEER, write_games

from fourseer.core.errors import FourseerError
from fourseer.game.notation import format_moves
from fourseer.game.record import load_record


def positions_in(output: bytes) -> list[dict]:
    events = (json.loads(line) for line in output.splitlines())
    return [event for event in events if event["event"] == "position"]


def run_live(video: Path, folder: Path, kill_after: float | None) -> tuple[list[dict], float, bool]:
    """The positions announced, the seconds from the first frame on, and whether it was killed."""
    process = subprocess.Popen(
        [*FOURSEER, "live", video, "--json", "--no-advice", "--record", folder / "recording"],
        env={**os.environ, "FOURSEER_DATA": str(folder)},
        stdout=subprocess.PIPE,
    )
    while process.poll() is None and not (folder / "recording" / "0000000.jpg").exists():
        time.sleep(0.002)
    started = time.monotonic()
    if kill_after is not None:
        time.sleep(kill_after)
        process.kill()
    output = process.communicate()[0]
    return positions_in(output), time.monotonic() - started, process.returncode < 0


def losses(folder: Path, announced: list[dict]) -> list[str]:
    try:
        games = [load_record(path) for path in (folder / "games").glob("*.json")]
    except FourseerError as error:
        return [str(error)]
    found = []
    saved = {(seen.frame, seen.board.rows) for game in games for seen in game.seen}
    orders = [format_moves(game.moves or (), game.rules) for game in games]
    for position in (position for position in announced if position["moves"] != ""):
        if (position["frame"], tuple(position["board"])) not in saved:
            found.append(f"the position at frame {position['frame']} was not saved")
        elif position["moves"] and not any(o.startswith(position["moves"]) for o in orders):
            found.append(f"the moves {position['moves']} were not saved")
    replay = subprocess.run(
        [*FOURSEER, "replay", folder / "recording", "--json", "--no-advice"], capture_output=True
    )
    if replay.returncode and (announced or b"No board was read" not in replay.stderr):
        found.append(f"the recording does not open: {replay.stderr.decode().strip()}")
    elif positions_in(replay.stdout)[: len(announced)] != announced:
        found.append("the recording replays to other positions")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    wanted, rng = parser.parse_args().kills, random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        video = Path(name) / "games.mp4"
        write_games(video, games=2, fps=4, most_moves=6)
        whole, seconds, _ = run_live(video, Path(name) / "whole", None)
        if len(whole) < 12:
            raise SystemExit(f"Only {len(whole)} positions were read without a kill.")
        kills = failures = positions = 0
        while kills < wanted:
            with tempfile.TemporaryDirectory(dir=name) as scratch:
                announced, _, killed = run_live(video, Path(scratch), rng.uniform(0, seconds))
                if not killed:
                    continue
                found = losses(Path(scratch), announced)
            kills, failures = kills + 1, failures + bool(found)
            positions += len(announced)
            for loss in found:
                print(f"kill {kills}: {loss}")
    print(f"{kills} kills, {positions} positions announced, {failures} kills lost something")
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
