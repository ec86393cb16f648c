"""Forwards `python -m fourseer.vision.discs.train` to `training.network`, in a checkout."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> None:
    checkout = Path(__file__).resolve().parents[3]
    if not (checkout / "training" / "network.py").is_file():
        sys.exit(
            "Training is not installed with Fourseer. In a clone of its repository, run "
            "`pip install -e '.[train]'` and then `python -m training.network`."
        )
    paths = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "training.network", *sys.argv[1:]]
    sys.exit(subprocess.call(command, env={**os.environ, "PYTHONPATH": paths}))


if __name__ == "__main__":
    main()
