"""Each preset of `fourseer evolve` from scratch: its time, and its champion in fresh games."""

import argparse
import json
import subprocess
import sys
import tempfile
import time

from lab_agents import PUBLISHED

TARGETS = {"random": 0.97, "basic": 0.70}


def evolve(preset: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = f"-m fourseer.main evolve --json --preset {preset} --seed {seed} --out".split()
        start = time.perf_counter()
        output = subprocess.check_output([sys.executable, *command, folder], text=True)
        seconds = time.perf_counter() - start
    *generations, champion = map(json.loads, output.splitlines())
    print(f"Preset {preset}: {len(generations)} generations in {seconds:.0f} s (target 300)")
    print(f"  from generation {champion['generation']}: {champion['expression']}")
    for rival, result in champion["against"].items():
        print(
            f"  against {rival}: {result['wins']} of 1,000 won, score {result['score']:.1%} "
            f"(target {TARGETS[rival]:.0%}{PUBLISHED.get(preset, '')})",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", type=int, nargs="+", default=[1, 2, 3, 4])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for number in arguments.presets:
        evolve(number, arguments.seed)
