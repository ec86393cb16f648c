"""How fast `replay` runs on one core, and whether its memory stays flat. Needs Linux and ffmpeg.

python benchmarks/replay.py [--minutes 60] [--video FILE]
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

from replay_footage import FOURSEER, write_games

from fourseer.hardware.sources import open_source


def looped(video: Path, seconds: float, folder: Path) -> Path:
    with open_source(video) as source:
        repeats = math.ceil(seconds * source.fps / source.length) - 1
    path = folder / f"{seconds:.0f}.mp4"
    options = ["-stream_loop", str(repeats), "-i", video, "-an", "-c", "copy", path]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *options], check=True)
    return path


def speed(video: Path, folder: Path) -> None:
    """The whole command: starting, decoding, reading, drawing the overlay and encoding."""
    with open_source(video) as source:
        frames, fps = source.length, source.fps
        height, width = next(iter(source)).image.shape[:2]
    core = max(os.sched_getaffinity(0))
    before = os.times()
    subprocess.run(
        [*FOURSEER, "replay", video, "--no-advice", "--json", "--out", folder / "out.mp4"],
        check=True,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, {core}),
    )
    after = os.times()
    used = after.children_user + after.children_system
    used -= before.children_user + before.children_system
    print(
        f"speed: {frames} frames of {width}x{height} in {used:.1f} s of one core: "
        f"{frames / used:.0f} frames a second, {frames / fps / used:.1f} times real time "
        f"at {fps:g} a second"
    )


def memory(video: Path, folder: Path) -> None:
    """With the engine at its default settings, and the overlay drawn."""
    with open_source(video) as source:
        minutes = source.length / source.fps / 60
    samples, peak = [], 0.0
    command = [*FOURSEER, "replay", video, "--json", "--out", folder / "out.mp4"]
    with (folder / "events").open("w") as events:
        process = subprocess.Popen(command, stdout=events, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            sizes = {line[:5]: int(line.split()[1]) / 1000 for line in lines if line[:2] == "Vm"}
            if "VmRSS" in sizes:
                samples.append(sizes["VmRSS"])
                peak = sizes["VmHWM"]
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"replay failed with status {process.returncode}")
    advised = (folder / "events").read_text().count('"event": "advice"')
    fifth = math.ceil(len(samples) / 5)
    by_fifth = (f"{max(samples[at : at + fifth]):.0f}" for at in range(0, len(samples), fifth))
    print(
        f"memory: {minutes:.1f} minutes, {advised} positions advised: peak {peak:.0f} MB"
        f"; most in each fifth of the run: {', '.join(by_fifth)} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=3, help="footage for the memory run")
    parser.add_argument("--video", type=Path, help="repeat this instead of rendered games")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        video = arguments.video or folder / "games.mp4"
        if not arguments.video:
            write_games(video, games=max(1, min(int(arguments.minutes / 3), 8)), fps=20)
        speed(looped(video, 120, folder), folder)
        memory(looped(video, arguments.minutes * 60, folder), folder)


if __name__ == "__main__":
    main()
