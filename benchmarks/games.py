"""Follows seeded rendered games, each with three disturbances, through the reader and tracker.

python benchmarks/games.py --games 200                  # the full measure
python benchmarks/games.py --first-seed 17 --games 1    # one game again
"""

import argparse
import statistics
import time
from collections import Counter

import cv2
import numpy as np

from fourseer.synthetic.film import Film
from fourseer.synthetic.film_games import Disturbance, StagedGame, stage_game
from fourseer.synthetic.film_marks import mark
from fourseer.synthetic.scene import random_scene
from fourseer.vision.events import Settled
from fourseer.vision.reader import Reader
from fourseer.vision.tracking import Tracker

UNSEEN = 7_000_000_000  # far beyond the seeds of the scenes that the classifier is trained on


def seeded_game(seed: int, hardness: float) -> tuple[StagedGame, list[Disturbance]]:
    """The seed fixes the set, room, light, camera, moves and disturbances."""
    kinds = list(Disturbance)
    chosen = [kinds[i] for i in np.random.default_rng(seed).choice(len(kinds), 3, replace=False)]
    scene = random_scene(UNSEEN + seed, size=(320, 240), share=(0.5, 0.7), hardness=hardness)
    return stage_game(scene, seed, chosen), chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=5000)
    parser.add_argument("--fps", type=float, default=4)
    parser.add_argument("--hardness", type=float, default=0.4, help="of the scenes, from 0 to 1")
    options = parser.parse_args()
    cv2.setNumThreads(1)

    count: Counter[str] = Counter()
    lags: list[float] = []
    costs = []
    for seed in range(options.first_seed, options.first_seed + options.games):
        game, disturbances = seeded_game(seed, options.hardness)
        reader, tracker, events = Reader(), Tracker(), []
        for frame in Film.of(game.script, options.fps):
            reading = reader.follow(frame)
            start = time.thread_time()
            events += tracker.update(reading)
            costs.append(time.thread_time() - start)
        marks = mark(game, [event for event in events if isinstance(event, Settled)])
        lags += marks.lags
        count.update(exact=marks.exact, right=marks.ends_right, false=len(marks.false))
        for kind in disturbances:
            count.update({f"{kind} games": 1, f"{kind} exact": marks.exact})
        if marks.false or not (marks.exact and marks.ends_right):
            print(
                f"seed {seed} ({', '.join(disturbances)}): exact {marks.exact}, "
                f"right last board {marks.ends_right}, {len(marks.false)} false",
                flush=True,
            )
    for kind in Disturbance:
        print(f"{kind:12} {count[f'{kind} exact']} of {count[f'{kind} games']} exact")
    print(f"exact move list: {count['exact']} of {options.games} (target: 99%)")
    print(f"right last board: {count['right']} of {options.games} (target: all)")
    print(f"false positions: {count['false']}, beside {len(lags)} true changes")
    print(f"median lag at {options.fps:g} frames a second: {statistics.median(lags or [0]):.2f} s")
    print(f"median Tracker.update: {statistics.median(costs) * 1000:.2f} ms")


if __name__ == "__main__":
    main()
