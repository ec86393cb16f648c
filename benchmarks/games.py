"""Follows seeded rendered games, each with three disturbances, through `fourseer.Watcher`.

python benchmarks/games.py --games 200                  # the full measure
python benchmarks/games.py --first-seed 17 --games 1    # one game again
"""

import argparse
import statistics
import sys
from collections import Counter
from pathlib import Path

import cv2
from joblib import Parallel, delayed

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for training/

import fourseer
from fourseer.session.events import Settled
from fourseer.synthetic.film import Film
from training.games import Disturbance, score_game, seeded_game


def follow(seed, fps, hardness):
    cv2.setNumThreads(1)
    game, disturbances = seeded_game(seed, hardness)
    watcher = fourseer.Watcher()
    frames = Film.of(game.script, fps)
    events = [event for frame in frames for event in watcher.see(frame.image, frame.time)]
    return seed, fps, disturbances, score_game(game, [e for e in events if isinstance(e, Settled)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=5000)
    parser.add_argument("--fps", type=float, help="default: 30 for even seeds, and 4 for odd")
    parser.add_argument("--hardness", type=float, default=0.4, help="of the scenes, from 0 to 1")
    options = parser.parse_args()

    count: Counter[str] = Counter()
    lags: dict[float, list[float]] = {}
    jobs = (
        delayed(follow)(seed, options.fps or (30, 4)[seed % 2], options.hardness)
        for seed in range(options.first_seed, options.first_seed + options.games)
    )
    for seed, fps, disturbances, score in Parallel(n_jobs=-1, return_as="generator")(jobs):
        lags.setdefault(fps, []).extend(score.lags)
        count.update(exact=score.exact, right=score.ends_right, false=len(score.false))
        for kind in disturbances:
            count.update({f"{kind} games": 1, f"{kind} exact": score.exact})
        if score.false or not (score.exact and score.ends_right):
            print(
                f"seed {seed} ({', '.join(disturbances)}): exact {score.exact}, "
                f"right last board {score.ends_right}, {len(score.false)} false",
                flush=True,
            )
    for kind in Disturbance:
        print(f"{kind:12} {count[f'{kind} exact']} of {count[f'{kind} games']} exact")
    print(f"exact move list: {count['exact']} of {options.games}")
    print(f"right last board: {count['right']} of {options.games}")
    print(f"false positions: {count['false']}, beside {sum(map(len, lags.values()))} true changes")
    for fps, seconds in lags.items():
        print(f"median lag at {fps:g} frames a second: {statistics.median(seconds or [0]):.2f} s")


if __name__ == "__main__":
    main()
