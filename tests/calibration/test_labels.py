import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.calibration.labels import labels_by_picture, load_labels
from fourseer.core.errors import InputError
from fourseer.game.board import Board
from fourseer.vision.colours import colours_called

CLEAN = '{"file": "café.jpg", "rows": ["...", "RY?"]}\n{"file": "b.jpg", "rows": null}\n'


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("données")
    (folder / "café.jpg").touch()

    def load(text, encoding="utf-8"):
        (folder / "labels.jsonl").write_bytes(text.encode(encoding))
        return load_labels(folder / "labels.jsonl")

    return load


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (f"```jsonl\n// my board\n{CLEAN}```\n", "utf-8"),
        (CLEAN.replace("\n", ",\n"), "utf-8"),
        (json.dumps([json.loads(line) for line in CLEAN.splitlines()], indent=2), "utf-8"),
        ("# my board\n\n" + CLEAN.replace("\n", "\r\n\r\n"), "cp1252"),
        (CLEAN.upper().replace("NULL", "null"), "utf-8"),
        (unicodedata.normalize("NFD", CLEAN).replace("RY?", "r y ?"), "utf-8"),
    ],
)
def test_labels_as_people_save_them(load, text, encoding):
    board, no_board = load(text, encoding)
    assert board.path.exists() and board.marks.tolist() == [list("..."), list("RY?")]
    assert no_board.marks is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("file,rows", "not a label"),
        ('{"file": "a.jpg"}', "has no `rows`"),
        ('{"file": "a\\u0000.jpg", "rows": null}', "no file can have"),
        ('{"file": "\\ud800.jpg", "rows": null}', "cannot spell"),
        ('{"file": "a.jpg", "rows": ["R",]}', "not valid JSON at line 3"),
        ("[" * 100_000, "not a label"),
        ('{"file": "a.jpg", "rows": ["..", "..."]}', "not of one length"),
        ('{"file": "a.jpg", "rows": ["RYB"]}', "use B, R, Y"),
        ('{"file": "a.jpg", "rows": ["R7R"]}', "use 7, R"),
        ('{"file": "a.jpg", "rows": ["R"], "corners": [1, 2]}', "four pairs"),
        ('{"file": "b.jpg", "rows": null}', "labelled twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_label_is_named_by_its_line(load, line, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        load(CLEAN + line)


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        (["⚪⚪⚪", "🔴🟡⚪"], "RY."),
        (["| - | - | - |", "| r | y | ? |"], "RY?"),
        (".../RY.", "RY."),
        ([[0, 0, 0], [1, 2, 0]], "XO."),
    ],
    ids=["emoji", "bars", "one string", "numbers"],
)
def test_rows_as_people_type_them(load, rows, last):
    (label,) = load(json.dumps({"file": "a.jpg", "rows": rows}))
    assert label.marks.tolist() == [list("..."), list(last)]


@pytest.mark.parametrize("corners", [[*range(8)], [[0, 1], [2, 3.0], ["4", "5"], [6, 7]]])
def test_corners_as_people_type_them(load, corners):
    (label,) = load(json.dumps({"file": "a.jpg", "rows": None, "corners": corners}))
    assert label.corners.tolist() == [[0, 1], [2, 3], [4, 5], [6, 7]]


def test_a_label_without_its_picture_is_reported(load):
    remarks = []
    folder = load(CLEAN)[0].path.parent
    assert list(labels_by_picture(folder, remarks.append)) == [0]
    assert len(remarks) == 1 and "b.jpg is not used" in remarks[0]


anything = st.recursive(st.none() | st.floats() | st.text(max_size=4), st.lists, max_leaves=8)


@given(st.fixed_dictionaries({"file": anything, "rows": anything, "corners": anything}))
def test_any_fields_give_a_label_or_a_message(load, fields):
    try:
        assert len(load(json.dumps(fields))) == 1
    except InputError as error:
        assert "line 1" in str(error)


def test_letters_may_be_either_colour_but_red_is_never_yellow(load):
    def wrong(row, names=("red", "yellow")):
        return int(label.wrong_cells(Board(("...", row)), colours_called(*names)).sum())

    label = load(CLEAN)[0]
    assert (wrong("XO."), wrong("XOO"), wrong("XX."), wrong("OX.")) == (0, 0, 1, 2)
    assert wrong("OX.", ("brown", "white")) == 0
