"""A folder's `labels.jsonl`: what is really on the board in each of its pictures."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from fourseer.core.errors import InputError
from fourseer.core.files import json_fault, read_text, without_fences
from fourseer.game.board import EMPTY, MAX_SIDE, Board
from fourseer.game.notation import lettered_rows
from fourseer.hardware.images import list_images
from fourseer.vision.geometry import Array, HoleMask, Points
from fourseer.vision.reading import Colours

FILE_NAME = "labels.jsonl"
UNSEEN = "?"
_LIMIT = 20_000_000
_FURTHEST_PIXEL = 1e9
EXAMPLE = '{"file": "a.jpg", "rows": [".......", ..., "..RYR.."]}'
# Anything but what stands between the objects: spaces, commas, and a list's brackets.
_OBJECT_START = re.compile(r"(?!\[\s*\{)[^\s,\]]")
_NAMED_LETTERS = {"R": "red", "Y": "yellow"}

Marks: TypeAlias = Array  # rows by columns: `.`, UNSEEN or a colour's letter


@dataclass(frozen=True, eq=False)
class Label:
    """What one picture shows. `marks` is None if there is no board."""

    path: Path
    marks: Marks | None
    corners: Points | None

    def wrong_cells(self, board: Board, colours: Colours) -> HoleMask:
        """Which holes differ from the label, pairing its letters with X and O the better way."""
        assert self.marks is not None
        read = np.array([list(row) for row in board.rows])
        letters = sorted(set(self.marks.flat) - {EMPTY, UNSEEN})
        names = {str(player): name for player, name in colours.names.items()}
        options = []
        for players in ("XO", "OX"):
            wanted = self.marks.copy()
            for letter, player in zip(letters, players, strict=False):
                # Red and yellow may not be taken for each other, whatever else they are called.
                confused = {_NAMED_LETTERS.get(letter), names[player]} == {"red", "yellow"}
                wanted[self.marks == letter] = "!" if confused else player
            options.append((wanted != read) & (self.marks != UNSEEN))
        return min(options, key=np.sum)


def labels_file(folder: Path) -> Path | None:
    files = folder.iterdir() if folder.is_dir() else ()
    return min((path for path in files if path.name.lower() == FILE_NAME), default=None)


def labels_by_picture(folder: Path, report: Callable[[str], None]) -> dict[int, Label]:
    """The labels, keyed by each picture's index in `folder`. Empty if it has no labels."""
    if (path := labels_file(folder)) is None:
        return {}
    labels = {label.path: label for label in load_labels(path)}
    pictures = list_images(folder)
    if unused := sorted(labels.keys() - set(pictures)):
        others = f", nor those of {len(unused) - 1:,} more" if len(unused) > 1 else ""
        report(
            f"The label of {unused[0]} is not used{others}: there is no such picture in {folder}. "
            f"Check the names in {path.name}."
        )
    return {i: labels[picture] for i, picture in enumerate(pictures) if picture in labels}


def load_labels(path: Path) -> list[Label]:
    """One label for each JSON object: one a line, or in a list, or spread over lines."""
    neighbours = {_spelling(file.name): file for file in path.parent.iterdir()}
    labels: dict[Path, Label] = {}
    for number, fields in _objects(path):
        try:
            label = _parsed(fields, path.parent, neighbours)
            if label.path in labels:
                raise InputError(f"{label.path.name} is labelled twice. Keep one line")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {str(error).rstrip('.')}.") from error
        labels[label.path] = label
    if not labels:
        raise InputError(f"{path} holds no labels. Write a line such as {EXAMPLE}.")
    return list(labels.values())


def _objects(path: Path) -> Iterator[tuple[int, Any]]:
    """Each with the number of its first line. Comment lines are skipped."""
    text = re.sub(r"(?m)^[ \t]*(#|//).*", "", without_fences(read_text(path, _LIMIT)))
    decoder, number, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _OBJECT_START.search(text, end):
        number += text.count("\n", start, found.start())
        start = found.start()
        try:
            fields, end = decoder.raw_decode(text, start)
        except (RecursionError, ValueError) as error:
            raise InputError(
                f"{path}, line {number}: this is not a label, as it is not valid JSON"
                f"{json_fault(error)}. Write one object a line, as {EXAMPLE}."
            ) from error
        yield number, fields


def _parsed(given: Any, folder: Path, neighbours: dict[str, Path]) -> Label:
    try:
        fields = {key.strip().lower(): value for key, value in given.items()}
        name, rows = fields["file"].strip().replace("\\", "/"), fields["rows"]
        if not name or b"\0" in os.fsencode(name):
            raise ValueError("no file can have this name")
        exists = (folder / name).exists()
    except UnicodeEncodeError as error:
        raise InputError("this system cannot spell the file's name. Rename the file") from error
    except (AttributeError, KeyError, OSError, ValueError) as error:
        raise InputError(f"this is not a label. Write one object a line, as {EXAMPLE}") from error
    path = folder / name if exists else neighbours.get(_spelling(name), folder / name)
    return Label(path, None if rows is None else _marks(rows), _corners(fields.get("corners")))


def _spelling(name: str) -> str:
    """A name without what systems differ in: its case, and how accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def _marks(rows: Any) -> Marks:
    """`rows` is one string, or a list with a string or a list of marks for each row."""
    rows = [rows] if isinstance(rows, str) else rows
    if isinstance(rows, list):
        rows = [",".join(map(str, row)) if isinstance(row, list) else row for row in rows]
    if not (isinstance(rows, list) and rows and all(isinstance(row, str) for row in rows)):
        raise InputError('"rows" is not a list of strings. Give one for each row, the top first')
    rows = lettered_rows(rows)
    if len(set(map(len, rows))) != 1 or not rows[0] or max(len(rows), len(rows[0])) > MAX_SIDE:
        raise InputError(f"the rows are not of one length from 1 to {MAX_SIDE}. Count them again")
    letters = set("".join(rows)) - {EMPTY, UNSEEN}
    if len(letters) > 2 or not all(letter.isalpha() for letter in letters):
        raise InputError(
            f"the rows use {', '.join(sorted(letters))}. Use . for an empty hole, "
            "? for a hidden one and a letter for each of the two colours"
        )
    return np.array([list(row) for row in rows])


def _corners(corners: Any) -> Points | None:
    if corners is None:
        return None
    try:
        points = np.array(corners, float).reshape(4, 2)
    except (OverflowError, TypeError, ValueError):
        points = np.array(np.nan)
    if not (np.abs(points) < _FURTHEST_PIXEL).all():
        raise InputError('"corners" is not four pairs of numbers. Mend it or leave it out')
    return points
