"""Files that a command must leave alone, above all those from a later release."""

import json
from pathlib import Path

import pytest

from tests.app.table import run


def test_calibrate_does_not_write_over_labels(capsys, tmp_path):
    (tmp_path / "labels.jsonl").write_text("kept")
    assert run(capsys, "calibrate", tmp_path, "--out", tmp_path / "labels.jsonl").status == 2


@pytest.mark.parametrize(
    ("command", "name"), [("evolve", "champion.json"), ("tournament random easy", "games.csv")]
)
def test_a_new_run_does_not_write_its_results_over_other_files(capsys, tmp_path, command, name):
    (tmp_path / name).write_text("mine")
    done = run(capsys, *command.split(), "--out", tmp_path)
    assert done.status == 1 and f"{name} is not from this" in done.err
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("command", "name", "kind"),
    [
        ("calibrate gone.jpg --out new/set.json", "set.json", "profile"),
        ("calibrate gone.jpg --out new/set.json", "set.json", "game"),
        ("read gone.jpg --profile new/set.json", "set.json", "profile"),
        ("review new/game.json", "game.json", "game"),
        ("review 44 --out new/game.json", "game.json", "game"),
        ("review last", "games/game-1.json", "game"),
        ("practise --no-camera", "practice.json", "practice"),
        ("replay new --json", "recording.json", "recording"),
        ("tournament random easy --out new", "tournament.json", "tournament"),
        ("evolve --out new", "evolution.json", "evolution"),
        ("play random evolved:file=new/champion.json --jobs 1", "champion.json", "champion"),
    ],
)
def test_a_newer_file_is_named_and_kept(capsys, monkeypatch, tmp_path, command, name, kind):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOURSEER_DATA", "new")
    path, content = Path("new", name), json.dumps({"version": 99, "format": f"fourseer-{kind}"})
    path.parent.mkdir(parents=True)
    path.write_text(content)
    done = run(capsys, *command.split())
    assert done.status == 1
    assert f"{path} is a {kind} of format version 99" in done.err or (
        f"{path} is a fourseer-{kind} file" in done.err
    )
    assert path.read_text() == content
    assert list(path.parent.iterdir()) == [path]
