"""How often and how well grids are found, and how fast they are found and followed.

    python benchmarks/grid.py [--shared ../shared] [--scenes 300] [--seed 5000]

Times are CPU time on one core, as ratios to decoding the same picture as a 1280x720 JPEG.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import json
import time
from pathlib import Path

import cv2
import numpy as np

from fourseer.vision.grid import GridFollower, find_grid
from fourseer.vision.scenes.fills import random_board
from fourseer.vision.scenes.obstacles import Hand
from fourseer.vision.scenes.render import render
from fourseer.vision.scenes.scene import random_scene

CELLS = np.dstack(np.meshgrid(np.arange(7), np.arange(6)))
CORNERS = np.array([(0, 0), (6, 0), (6, 5), (0, 5)])
SURE = 0.9


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def decode_time(image):
    jpeg = cv2.imencode(".jpg", cv2.resize(image, (1280, 720)), [cv2.IMWRITE_JPEG_QUALITY, 90])[1]
    return timed(cv2.imdecode, jpeg, cv2.IMREAD_COLOR)[1]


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


def variants(image, corners):
    scale = 640 / image.shape[1]
    mirrored = (corners * (-1, 1) + (image.shape[1] - 1, 0))[[1, 0, 3, 2]]
    return {
        "as they are": (image, corners),
        "0.55 times as bright": (cv2.convertScaleAbs(image, alpha=0.55), corners),
        "1.4 times as bright": (cv2.convertScaleAbs(image, alpha=1.4), corners),
        "warm cast": (cv2.multiply(image, (0.7, 0.95, 1.2, 0)), corners),
        "mirrored": (cv2.flip(image, 1), mirrored),
        "640 wide": (cv2.resize(image, None, fx=scale, fy=scale), corners * scale),
    }


def photos(folder):
    boards, others = {}, []
    for line in (folder / "labels.jsonl").read_text().splitlines():
        label = json.loads(line)
        photo = cv2.imread(str(folder / label["file"]))
        if label["rows"] is None:
            search, seconds = timed(find_grid, photo)
            others.append((search.grid is not None, seconds, decode_time(photo)))
            continue
        for name, (image, corners) in variants(photo, np.array(label["corners"])).items():
            search, seconds = timed(find_grid, image)
            grid = search.grid  # the labelled corners are rough, so this only rules out a shift
            right = grid and grid.fit >= SURE and abs(grid.locate(corners) - CORNERS).max() < 0.45
            boards.setdefault(name, []).append((bool(right), seconds, decode_time(image)))
    for name, results in boards.items():
        report(f"photos, {name}: right and sure on", results)
    report("photos without a 7x6 board: a grid on", others)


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


def hand_held():
    scene = render(random_scene(1, size=(1280, 720)), random_board(np.random.default_rng(1)))
    follower, results = GridFollower(scene.image, find_grid(scene.image).grid), []
    for step in range(100):
        x, y = 0.3 * scene.grid.pitch * np.sin([step / 3, step / 5])
        frame = cv2.warpAffine(scene.image, np.array([[1, 0, x], [0, 1, y]]), (1280, 720))
        grid, seconds = timed(follower.follow, frame)
        results.append((grid is not None, seconds, decode_time(frame)))
    report("a rendered board that moves in every frame: followed on", results)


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
    hand_held()
    if not options.shared.is_dir():
        print(f"no real pictures: {options.shared} is missing")
        return
    photos(options.shared / "photos")
    rig(options.shared / "rig")
    for path in sorted((options.shared / "footage").glob("*.mp4")):
        footage(path)


if __name__ == "__main__":
    main()
