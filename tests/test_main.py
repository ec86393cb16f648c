import os
import subprocess
import sys

import pytest

from tests.app.table import run


def python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *arguments], text=True, **options)


def test_help_loads_nothing_heavy():
    done = python("-X", "importtime", "-m", "fourseer.main", "--help")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "replay" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"numpy", "cv2", "numba", "sklearn", "PIL"}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("read", 2, "Missing argument"),
        ("dance", 2, "No such command"),
        ("4453", 2, "no command '4453'. Put one before it: `analyse`"),
        ("photo.jpg", 2, "`read` for a photo"),
        ("--dance", 2, "No such option"),
        ("live --level hard", 2, "'--level': 'hard' is not one of"),
        ("read a.jpg --size seven", 2, "such as 7x6"),
        ("read a.jpg --size 13x6", 2, "1 to 12"),
        ("read a.jpg --connect 9", 2, "9 in a row does not fit a 7x6 board. Give a --connect of"),
        ("live phone --connect 8", 2, "--connect of 1 to 7"),
        ("play random random --size 5x4 --connect 6", 2, "--connect of 1 to 5"),
        ("tournament random easy --connect 9", 2, "--connect of 1 to 7"),
        ("evolve --connect 9", 2, "--connect of 1 to 8"),
        ("analyse 44 --connect 9", 1, "--connect of 1 to 7"),
        ("review 44 --connect 9", 1, "--connect of 1 to 7"),
        ("explore --connect 9", 2, "--connect of 1 to 7"),
        ("read a.jpg --rotate 45", 2, "90, 180 or 270"),
        ("read a.jpg --corners 1,2,3", 2, "four different points"),
        ("read a.jpg --time 0", 2, "above 0"),
        ("read a.jpg --profile gone.json", 1, "gone.json does not exist"),
        ("read a.jpg --agent human", 2, "cannot advise"),
        ("read a.jpg --agent alphabeta --level easy", 2, "Leave out --level"),
        ("demo --port 70000", 2, "65535"),
        ("replay gone.mp4 --fps nan", 2, "not a frame rate"),
        ("replay gone\x1b[2J.mp4", 1, "gone?[2J.mp4 does not exist"),
    ],
)
def test_failures_are_one_message_and_a_status(capsys, arguments, status, words):
    done = run(capsys, *arguments.split())
    assert (done.status, done.out) == (status, "")
    assert words in done.err


def test_a_missing_libgl_becomes_its_remedy(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = python("-m", "fourseer.main", "demo", env=environment)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: OpenCV needs")
    assert "apt install libgl1" in done.stderr


def test_running_out_of_memory_is_a_message(capsys, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr("fourseer.hardware.images.load_image", exhausted)
    done = run(capsys, "read", "a.jpg", "--no-advice")
    assert done.status == 1 and "not enough memory" in done.err


@pytest.mark.parametrize("command", ["puzzle --list --json", "puzzle --number 1 --depth 0"])
def test_results_that_nobody_reads_end_the_command_well(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = python("-m", "fourseer.main", *command.split(), stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")
