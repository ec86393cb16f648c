"""The example sketch, compiled with Debian's Arduino core and run on a simulated Uno."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

SKETCH = Path(__file__).parents[2] / "examples" / "dropper" / "dropper.ino"
SIMAVR = Path("/usr/include/simavr")


def output_of(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def degrees(match):
    return f"{match[1]} {round((int(match[2]) - 544) / (2400 - 544) * 18) * 10}"


@pytest.mark.skipif(
    not (shutil.which("arduino-builder") and shutil.which("cc") and SIMAVR.exists()),
    reason="needs Debian's arduino-builder, arduino-core-avr, gcc and libsimavr-dev",
)
def test_the_sketch_answers_and_moves_its_servos(tmp_path):
    output_of(
        *("arduino-builder", "-compile", "-fqbn", "arduino:avr:uno", "-build-path", tmp_path),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
        # Debian 12's core uses this name, which its own compiler does not define for C++.
        *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
        *("-tools", "/usr/bin", SKETCH),
    )
    uno = tmp_path / "uno"
    output_of("cc", "-I", SIMAVR, "-o", uno, Path(__file__).with_name("uno.c"), "-lsimavr")
    typed = ["PING\n", "NEW_GAME\n", "DROP 8\n", "DROP 1PING\n", "DROP 4\r\n", "GAME_OVER WIN\n"]
    printed = output_of(uno, tmp_path / "dropper.ino.elf", *typed, "PING\r\n")
    lines = re.sub(r"(pin \d+) (\d+)", degrees, printed).splitlines()
    assert [line for line in lines if not line.startswith("Loaded")] == [
        "pin 10 0",
        "READY",
        *["ERROR no such column"] * 2,
        *("pin 9 90", "pin 10 60", "pin 10 0", "pin 9 0", "DONE"),
        "READY",
    ]
