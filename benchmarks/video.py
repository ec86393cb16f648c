"""What a frame of HDR video costs, as a ratio of CPU time to an ordinary one. It needs ffmpeg.

python benchmarks/video.py VIDEO    its first two seconds are encoded each way, at 1080p
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fourseer.hardware.video import VideoFile

KINDS = {
    "H.264": " -c:v libx264",
    "HEVC": " -c:v libx265",
    "HDR, as an iPhone's": (
        ",zscale=tin=bt709:pin=bt709:min=bt709:t=arib-std-b67:p=bt2020:m=bt2020nc:npl=203"
        ",format=yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020 "
        "-colorspace bt2020nc -c:v libx265"
    ),
}


def cost(path):
    """CPU seconds to the first frame, and for each frame."""
    start = time.process_time()
    with VideoFile(path) as video:
        times = [time.process_time() - start for _ in video]
    return times[0], times[-1] / len(times)


def main():
    with tempfile.TemporaryDirectory() as folder:
        paths = {kind: Path(folder, f"{number}.mov") for number, kind in enumerate(KINDS)}
        for kind, path in paths.items():
            options = (
                f"-t 2 -an -vf scale=1920:1080,setsar=1{KINDS[kind]} -preset superfast -b:v 8M"
            )
            command = ["ffmpeg", "-i", sys.argv[1], *options.split(), path]
            subprocess.run(command, check=True, capture_output=True)
        costs = {kind: min(cost(path) for _ in range(3)) for kind, path in paths.items()}
    for kind, (first, each) in costs.items():
        ratio = each / costs["H.264"][1]
        print(f"{kind}: {first * 1000:.0f} ms at first, {each * 1000:.1f} ms a frame, {ratio:.1f}x")


if __name__ == "__main__":
    main()
