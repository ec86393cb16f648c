"""How often and how well grids are found, and how fast they are found and followed.

    python benchmarks/grid.py [--shared ../shared] [--scenes 300] [--seed 5000]

Times are CPU time on one core, as ratios to decoding the same picture as a 1280x720 JPEG.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
from timing import decode_time, timed

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for training/

from fourseer.synthetic.obstacles import Hand
from fourseer.vision.grid import GridFollower, find_grid
from training.scenes import random_board, random_scene, render

CELLS = np.dstack(np.meshgrid(np.arange(7), np.arange(6)))
SURE = 0.9


def rendered(seeds, with_hand):
    errors, fits = [], []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        scene = random_scene(seed, share=(0.15, 0.9), hardness=1.0 if seed % 2 else 0.6)
        hand = Hand(tuple(rng.uniform(0, (6, 5))), rng.uniform(180, 360), rng.uniform(0.8, 1.5))
        truth = render(scene, random_board(rng), hands=[hand] if with_hand else [])
        if grid := find_grid(truth.image).grid:
            errors.append(np.linalg.norm(truth.grid.locate(grid.centres) - CELLS, axis=-1).max())
            fits.append(grid.fit)
    shifted, sure = np.array(errors) > 0.5, np.array(fits) >= SURE
    median, ninetieth = np.percentile(errors, [50, 90])
    print(
        f"rendered{', with a hand' * with_hand}: {len(errors)} of {len(seeds)} found, "
        f"{sure.sum()} sure, {shifted.sum()} shifted ({(shifted & sure).sum()} sure); "
        f"worst hole off by {median:.3f} cell (median), {ninetieth:.3f} (90th percentile)"
    )


def rig(folder):
    results = []
    for path in sorted(folder.rglob("*.jpg")):
        image = cv2.imread(str(path))
        search, seconds = timed(find_grid, image)
        results.append((bool(search.grid and search.grid.fit >= SURE), seconds, decode_time(image)))
    report("rig: sure on", results)


def footage(path):
    video, follower, results = cv2.VideoCapture(str(path)), None, []
    while (frame := video.read()[1]) is not None:
        if len(results) % 20 == 0:
            decoding = decode_time(frame)
        grid, seconds = timed(follower.follow, frame) if follower else (None, 0)
        if follower:
            results.append((grid is not None, seconds, decoding))
        if grid is None:
            grid = find_grid(frame).grid
            follower = grid and GridFollower(frame, grid)
    report(f"{path.name}: followed on", results)


def report(title, results):
    count, seconds, decoding = np.sum(results, axis=0)
    print(
        f"{title} {count:.0f} of {len(results)}; "
        f"{1000 * seconds / len(results):.2f} ms, {seconds / decoding:.2f} decodes"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared"
    )
    parser.add_argument("--scenes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=5000)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rendered(range(options.seed, options.seed + options.scenes), with_hand=False)
    rendered(range(options.seed, options.seed + options.scenes // 2), with_hand=True)
    if not options.shared.is_dir():
        print(f"no real pictures: {options.shared} is missing")
        return
    rig(options.shared / "rig")
    for path in sorted((options.shared / "footage").glob("*.mp4")):
        footage(path)


if __name__ == "__main__":
    main()
