import json

import pytest

from fourseer.core.errors import FourseerError, InputError
from fourseer.core.files import (
    check_replaceable,
    numbered_lines,
    read_document,
    read_text,
    replacing,
    write_bytes,
    write_document,
)


def test_a_failed_write_keeps_the_old_file_and_leaves_no_scratch(tmp_path):
    path = tmp_path / "kept.txt"
    write_bytes(path, b"old")
    with pytest.raises(RuntimeError), replacing(path) as scratch:
        scratch.write_bytes(b"half")
        raise RuntimeError
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_unwritable_place_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(FourseerError, match="Cannot write"):
        write_bytes(tmp_path / "file" / "below", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    path = tmp_path / "é.txt"
    path.write_bytes(f"café{ending}4453{ending}".encode(encoding))
    assert read_text(path, 100) == "café\n4453\n"


def test_a_document_round_trips(tmp_path):
    write_document(tmp_path / "p.json", "profile", 1, {"bend": -0.2})
    assert read_document(tmp_path / "p.json", "profile", 1, 1000)["bend"] == -0.2


def test_a_document_may_be_fenced_and_have_points_in_its_whole_numbers(tmp_path):
    text = '{"format": "fourseer-champion", "version": 1.0, "depth": 2.0, "seen": [3.0, 0.5]}'
    (tmp_path / "c.json").write_text(f"```json\n{text}\n```\n")
    document = read_document(tmp_path / "c.json", "champion", 1, 1000)
    assert repr([document[name] for name in ("version", "depth", "seen")]) == "[1, 2, [3, 0.5]]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{\n,", "not valid JSON at line 2, column 1"),
        ('{"format": "fourseer-profile", "version": 1, "bend": NaN}', "NaN is not a finite"),
        ('{"format": "fourseer-profile", "version": 1, "bend": 1e999}', "not valid JSON"),
        ('// mine\n{"version": 1}', "line 1, column 1, which starts a comment"),
        ('{"version": 1,\n}', "a comma has nothing after it"),
        ("{'version': 1}", "double quote"),
        ("\n", "is empty"),
        ("[" * 9000, "not valid JSON"),
        (" " * 20000, "over the limit"),
        (json.dumps({"format": "fourseer-game", "version": 1}), "not a Fourseer profile"),
        (json.dumps({"format": "fourseer-profile"}), "no format version"),
        (json.dumps({"format": "fourseer-profile", "version": 2}), "Upgrade Fourseer"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_document_is_refused_by_cause(tmp_path, content, cause):
    path = tmp_path / "p.json"
    path.write_text(content)
    with pytest.raises(InputError, match=cause):
        read_document(path, "profile", 1, 10000)


def test_only_a_document_that_we_could_have_written_is_replaceable(tmp_path):
    path = tmp_path / "p.json"
    check_replaceable(path, "profile", 2)
    path.write_text('{"format": "fourseer-profile", "vers')
    check_replaceable(path, "profile", 2)
    write_document(path, "profile", 2, {})
    check_replaceable(path, "profile", 2)
    with pytest.raises(InputError, match="format version 2"):
        check_replaceable(path, "profile", 1)
    with pytest.raises(InputError, match="is a fourseer-profile file"):
        check_replaceable(path, "game", 2)


def test_lines_keep_their_numbers_past_blank_ones():
    assert list(numbered_lines("\n a\n \n\nb\nc")) == [(2, "a\n"), (5, "b\n"), (6, "c")]


def test_a_data_folder_that_cannot_be_written_names_the_variable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # no folder can be made inside it, even by root
    monkeypatch.setenv("FOURSEER_DATA", str(tmp_path / "file" / "data"))
    with pytest.raises(FourseerError, match="set FOURSEER_DATA"):
        write_bytes(tmp_path / "file" / "data" / "games" / "game.json", b"")
    with pytest.raises(FourseerError, match="Choose a file"):
        write_bytes(tmp_path / "file" / "review.html", b"")
