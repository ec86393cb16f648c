"""Holds each labelled photo before `fourseer.Watcher`, as video with faint noise and no profile.

python benchmarks/held_photos.py                           # all that are in ../shared
python benchmarks/held_photos.py ../shared/rig --every 5   # a part of one folder
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from joblib import Parallel, delayed

import fourseer
from fourseer.hardware.images import load_image

SHARED = Path(__file__).resolve().parents[2] / "shared"
FOLDERS = [SHARED / name for name in ("photos", "more-photos", "backed", "rig")]
FPS = 10
NOISE = 2.0  # levels of 255
_SPARE = 32  # pixels by which one field of noise is shifted about, which is quicker than new ones


def is_right(rows, board):
    """Whether `board` has the labelled discs, whichever colour is X. A '?' is not scored."""
    if rows is None or [len(row) for row in rows] != [len(row) for row in board.rows]:
        return False
    pairs = set(zip("".join(rows), "".join(board.rows), strict=True))
    pairs = {(wanted, got) for wanted, got in pairs if wanted != "?"}
    one_to_one = len(pairs) == len(dict(pairs)) == len({got for _, got in pairs})
    return one_to_one and all((wanted == ".") == (got == ".") for wanted, got in pairs)


def hold(path, rows, seconds):
    cv2.setNumThreads(1)
    image, rng = load_image(path), np.random.default_rng(0)
    photo, watcher = fourseer.read(image, no_profile=True), fourseer.Watcher(no_profile=True)
    height, width = image.shape[:2]
    noise = rng.normal(0, NOISE, (height + _SPARE, width + _SPARE, 3)).round().astype(np.int16)
    events = []
    for index in range(round(seconds * FPS)):
        x, y = rng.integers(_SPARE, size=2)
        frame = cv2.add(image, noise[y : y + height, x : x + width], dtype=cv2.CV_8U)
        events += watcher.see(frame, index / FPS)
    boards = [event.board for event in events if event.name == "position"]
    return path, {
        "photos": True,
        "ok": photo.status == "ok",
        "sure": not watcher.in_doubt,
        "wrong": not all(is_right(rows, board) for board in boards),
        "read wrongly": photo.status == "ok" and not is_right(rows, photo.board),
        "stuck": photo.board is not None and not (boards or watcher.keeper.unsure),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=FOLDERS)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth photo")
    parser.add_argument("--seconds", type=float, default=5.0, help="for which each is held")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()

    labels = [
        (folder / label["file"], label["rows"])
        for folder in options.folders
        for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
        if "other_size" not in label  # such a board has no labelled discs
    ]
    jobs = (delayed(hold)(*label, options.seconds) for label in labels[:: options.every])
    count: Counter[str] = Counter()
    for path, marks in Parallel(options.jobs, return_as="generator")(jobs):
        count.update(name for name, mark in marks.items() if mark)
        count["ok and sure"] += marks["ok"] and marks["sure"]
        name = f"{path.parent.name}/{path.name}"
        if marks["wrong"]:
            print(f"{name}: WRONG and sure{', as a photo too' * marks['read wrongly']}", flush=True)
        elif marks["stuck"]:
            print(f"{name}: no board to confirm", flush=True)
        elif marks["ok"] and not marks["sure"]:
            print(f"{name}: ok as a photo, in doubt as video", flush=True)
    share = count["ok and sure"] / max(count["ok"], 1)
    print(f"photos: {count['photos']}, of which {count['sure']} end sure")
    print(f"wrong and sure at any time: {count['wrong']} (as photos: {count['read wrongly']})")
    print(f"ok as photos and sure as video: {count['ok and sure']} of {count['ok']} ({share:.1%})")
    print(f"in doubt with no board to confirm: {count['stuck']}")


if __name__ == "__main__":
    main()
