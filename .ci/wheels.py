"""Fail unless the launcher's install resolves, from wheels alone, on each system that we support.

pip's --platform chooses the wheels, but pip goes on judging environment markers by the machine that
it runs on. So it is given the target's markers, and its answer is then checked without its help.
"""

import json
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LAUNCHER = runpy.run_path(str(Path(__file__).parents[1] / "main.py"))
PIP_WITH_MARKERS = """
import json, runpy, sys
from pip._vendor.packaging import markers
target = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = target.copy
runpy.run_module("pip", run_name="__main__")
"""


@dataclass(frozen=True)
class Target:
    name: str
    system: str  # as `platform` gives these two
    machine: str
    tags: tuple[str, ...]
    python: str
    pins: tuple[str, ...] = ()

    @property
    def markers(self) -> dict[str, str]:
        return {
            "os_name": "nt" if self.system == "Windows" else "posix",
            "sys_platform": "win32" if self.system == "Windows" else self.system.lower(),
            "platform_system": self.system,
            "platform_machine": self.machine,
            "python_version": self.python,
            "python_full_version": f"{self.python}.2",
            "implementation_version": f"{self.python}.2",
        }


def mac(version: int, machine: str, python: str) -> Target:
    tag = f"macosx_{version}_0_{machine}"
    return Target(f"macOS {version} on {machine}", "Darwin", machine, (tag,), python)


def pi(release: str, glibc: int, python: str, *pins: str) -> Target:
    tags = ("manylinux2014_aarch64", *(f"manylinux_2_{n}_aarch64" for n in range(17, glibc + 1)))
    return Target(f"Raspberry Pi OS {release}", "Linux", "aarch64", tags, python, pins)


TARGETS = (
    # PyAV's last wheels for macOS 13 on Apple silicon end at Python 3.14.
    *(mac(13, "arm64", python) for python in ("3.11", "3.14")),
    *(mac(15, "arm64", python) for python in ("3.11", "3.15")),
    # Numba's last wheels for Intel Macs end at Python 3.13.
    *(mac(version, "x86_64", python) for version in (13, 15) for python in ("3.11", "3.13")),
    *(Target("Windows", "Windows", "AMD64", ("win_amd64",), python) for python in ("3.11", "3.15")),
    # On a Pi the launcher keeps the system's Python and numpy.
    pi("Bookworm", 36, "3.11", "numpy==1.24.2"),
    pi("Trixie", 41, "3.13", "numpy==2.2.4"),
    pi("Trixie", 41, "3.15"),
)


def resolve(target: Target, needs: list[str]) -> list[dict[str, Any]]:
    """pip's report of each package that it would install."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [
            *(sys.executable, "-c", PIP_WITH_MARKERS, json.dumps(target.markers)),
            *("install", *LAUNCHER["PIP_OPTIONS"], "--quiet", "--dry-run", "--ignore-installed"),
            *("--target", folder, "--report", str(report), "--python-version", target.python),
            *(f"--platform={tag}" for tag in target.tags),
        ]
        if subprocess.call([*command, *needs], stdout=subprocess.DEVNULL):
            raise LookupError("pip finds no set of wheels")
        return json.loads(report.read_text(encoding="utf-8"))["install"]


def check(target: Target, needs: list[str], packages: list[dict[str, Any]]) -> dict[str, str]:
    """The versions, if the packages are just those that the target's markers call for."""
    found = {canonicalize_name(one["metadata"]["name"]): one["metadata"] for one in packages}
    reached: set[tuple[str, str]] = set()

    def follow(lines: Iterable[str], extra: str) -> None:
        for need in map(Requirement, lines):
            if need.marker and not need.marker.evaluate({**target.markers, "extra": extra}):
                continue
            name = canonicalize_name(need.name)
            version = found.get(name, {}).get("version")
            if not (version and need.specifier.contains(version, prereleases=False)):
                raise LookupError(f"pip found no release of {need}")
            for wanted in ("", *need.extras):
                if (name, wanted) not in reached:
                    reached.add((name, wanted))
                    follow(found[name].get("requires_dist", ()), wanted)

    follow(needs, "")
    if unwanted := found.keys() - {name for name, _ in reached}:
        raise LookupError(f"pip added {', '.join(sorted(unwanted))}")
    return {name: metadata["version"] for name, metadata in found.items()}


def main() -> None:
    failed = False
    for target in TARGETS:
        needs = [*LAUNCHER["read_project"]()["dependencies"], *target.pins]
        try:
            versions = check(target, needs, resolve(target, needs))
        except LookupError as error:
            failed, verdict = True, f"FAILED: {error}"
        else:
            shown = ("numpy", "numba", "opencv-python", "av", "pi-heif")
            verdict = ", ".join(f"{name} {versions.get(name, 'absent')}" for name in shown)
        print(f"{target.name}, Python {target.python}: {verdict}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
