import json
from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from fourseer.core import documents
from fourseer.core.errors import InputError


class Drop(Struct, tag_field="action", tag="drop"):
    column: Annotated[int, Meta(ge=1)]


class Side(Struct, tag_field="action", tag="side"):
    value: Literal["X", "O"] | None


class Note(documents.Document):
    KIND, VERSION, LIMIT, REMEDY = "note", 3, 10_000, "Write it again."

    drops: list[Drop] = []  # noqa: RUF012
    bend: float | None = None
    name: str = ""

    def __post_init__(self):
        if self.bend == 7:
            raise ValueError("it is bent double")


class FirstNote(documents.Document):
    KIND = "note"

    column: int


def note(**fields):
    return json.dumps({"format": "fourseer-note", "version": 3, **fields})


def test_a_document_round_trips_behind_its_heading(tmp_path):
    # A file's name that is not UTF-8 reaches Python as a lone surrogate.
    documents.save(
        path := tmp_path / "n.json", saved := Note([Drop(4)], -0.2, '"Zoë\\" \udce9' + "[" * 40)
    )
    assert path.read_text().startswith('{"format": "fourseer-note", "version": 3, ')
    assert documents.load(path, Note) == saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_document_opens_as_editors_and_later_releases_save_it(encoding):
    text = note(version=3.0, drops=[{"column": 2.0}], added=[1]).replace(", ", ",\r\n")
    assert repr(documents.decode(text.encode(encoding), "n", Note)) == repr(Note([Drop(2)]))


@pytest.mark.parametrize(("version", "wanted"), [(1, FirstNote(4)), (2, Note()), (3, Note())])
def test_each_version_is_read_by_its_class(version, wanted):
    content = note(version=version, column=4).encode()
    assert documents.decode(content, "n", Note, FirstNote) == wanted


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{\n// mine\n}", "not valid JSON at line 2, column 1, from '// mine' on"),
        ('{\n"bend": 1', "breaks off in line 2"),
        (note(bend=float("nan")), "NaN is not a finite"),
        (note(bend=2).replace("2", "1e999"), "1e999 is not a finite"),
        ("\n", "is empty"),
        ("[" * 9000, "nested more than 32 deep"),
        ("[" * 33 + "]" * 33, "nested more than 32 deep"),
        ("[" * 32 + "]" * 32, "not a Fourseer note. Check"),
        (" " * 20000, "over the limit"),
        (note(format="fourseer-game"), "not a Fourseer note"),
        (note(version=None), "no format version"),
        (note(version=4, drops="changed"), "version 4, .* up to 3. Upgrade Fourseer"),
        (note(bend="1"), "in `bend`, expected a number or null, got text. Write it again.$"),
        (note(drops=[{}]), r"in `drops\[0\]`, it has no `column`"),
        (note(bend=7), "n.json is a damaged note: it is bent double. Write it again.$"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_document_is_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "n.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        documents.load(tmp_path / "n.json", Note)


def test_only_a_document_that_we_could_have_written_is_replaceable(tmp_path):
    documents.check_replaceable(path := tmp_path / "n.json", Note)
    path.write_text(note()[:-5])
    documents.check_replaceable(path, Note)
    path.write_text(note())
    documents.check_replaceable(path, Note)
    with pytest.raises(InputError, match="format version 3"):
        documents.check_replaceable(path, FirstNote)
    with pytest.raises(InputError, match="is a fourseer-note file"):
        documents.check_replaceable(path)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ('{"action": "jump"}', "in `action`, it cannot be 'jump'"),
        ('{"action": "side", "value": "Z"}', "in `value`, it cannot be 'Z'"),
        ('{"action": "drop", "column": true}', "in `column`, expected a whole number, got true or"),
        ('{"action": "drop", "column": 0}', "in `column`, expected a whole number >= 1"),
        ('{"action": "side", "value": "\\ud800"}', ""),
        ("{}", "it has no `action`"),
    ],
)
def test_a_bad_request_names_its_field_and_the_remedy(request_, cause):
    assert documents.parse(b'{"action": "drop", "column": 3}', Drop | Side, "", "") == Drop(3)
    with pytest.raises(InputError, match=f"^The action cannot be used: {cause}.* Try again.$"):
        documents.parse(request_, Drop | Side, "The action", "Try again.")
