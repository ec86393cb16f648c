"""A profile as a versioned JSON document."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from fourseer.core.errors import InputError
from fourseer.core.files import check_replaceable, check_writable, read_document, write_document
from fourseer.game.board import Rules
from fourseer.vision.colours import colours_called
from fourseer.vision.discs.adapter import Adapter
from fourseer.vision.discs.evidence import gather_evidence
from fourseer.vision.discs.examples import UNKNOWN, Example
from fourseer.vision.discs.flat import BORDER, CELL
from fourseer.vision.discs.network import fingerprint
from fourseer.vision.geometry import Array, Orientation
from fourseer.vision.profile import MOST_EXAMPLES, Profile

_VERSION = 2
LIMIT = 16_000_000
_FLOATS, _BYTES, _LABELS = "<f4", "u1", "i1"
# Version 1 kept rings of samples, at these radii in cells. The last is the frame between the holes.
_RADII = np.array([0.13, 0.33, 0.52, 0.68, 0.82, 0.95, 1.11, 1.4]) * 0.36
_ANGLES = 12


def check_profile_path(path: Path) -> None:
    """Fail now if `save_profile` would, and not after calibrating."""
    check_writable(path)
    check_replaceable(path, "profile", _VERSION)


def save_profile(path: Path, profile: Profile) -> None:
    check_profile_path(path)
    examples = profile.examples
    fields = {
        "columns": profile.rules.columns,
        "rows": profile.rules.rows,
        **asdict(profile.orientation),
        "bend": profile.bend,
        "corners": None if profile.corners is None else profile.corners.tolist(),
        "colours": profile.colours.names,
        "examples": {
            "pictures": _packed(np.array([one.flat for one in examples]), _BYTES),
            "labels": _packed(np.array([one.labels for one in examples]), _LABELS),
            "taught": [one.taught for one in examples],
        },
        "network": fingerprint(),
        "weights": {
            name: _packed(array, _FLOATS) for name, array in profile.adapter.arrays().items()
        },
    }
    write_document(path, "profile", _VERSION, fields)


def load_profile(path: Path) -> Profile:
    """The profile is named after its file."""
    document = read_document(path, "profile", _VERSION, LIMIT)
    with _checking(path, "columns or rows"):
        _require(type(document["columns"]) is int and type(document["rows"]) is int)
        rules = Rules(document["columns"], document["rows"])
    with _checking(path, "rotate or mirror"):
        _require(type(document["rotate"]) is int and type(document["mirror"]) is bool)
        orientation = Orientation(document["rotate"], document["mirror"])
    with _checking(path, "bend"):
        bend = document["bend"]
        _require(bend is None or -1 < bend < 1)
    with _checking(path, "corners"):
        if (corners := document["corners"]) is not None:
            corners = np.array(corners, float).reshape(4, 2)
            _require(((corners >= -0.01) & (corners <= 1)).all())
    with _checking(path, "colours"):
        colours = colours_called(document["colours"]["X"], document["colours"]["O"])
    with _checking(path, "examples, which must fit its columns and rows"):
        examples, adapter = _examples(document, rules), None
    if document.get("network") == fingerprint():
        with _checking(path, "weights"):
            adapter = Adapter.of({k: _unpacked(v, _FLOATS) for k, v in document["weights"].items()})
            # Arrays that do not belong together fail now, and not at the first frame.
            gather_evidence(examples[0].flat, adapter)
    return Profile(rules, orientation, bend, corners, colours, examples, path.stem, adapter)


@contextmanager
def _checking(path: Path, field: str) -> Iterator[None]:
    try:
        with np.errstate(over="raise", invalid="raise"):
            yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is a damaged profile: see its {field}. "
            "Make it again with `fourseer calibrate`."
        ) from error


def _examples(document: dict[str, Any], rules: Rules) -> tuple[Example, ...]:
    stored = document["examples"]
    _require(document["version"] > 1 or document["networks"])
    labels = _unpacked(stored["labels" if document["version"] > 1 else "contents"], _LABELS)
    _require(labels.shape[1:] == (rules.rows, rules.columns) and len(labels) <= MOST_EXAMPLES)
    _require(np.isin((1, 2), labels).all() and np.isin(labels, (UNKNOWN, 0, 1, 2)).all())
    if document["version"] == 1:
        return _examples_from_rings(_unpacked(stored["holes"], _BYTES), labels)
    flats = _unpacked(stored["pictures"], _BYTES)
    _require(flats.shape[1:] == (*(np.multiply(labels.shape[1:], CELL) + 2 * BORDER), 3))
    _require(all(type(taught) is bool for taught in stored["taught"]))
    return tuple(Example(*parts) for parts in zip(flats, labels, stored["taught"], strict=True))


def _packed(array: Array, kind: str) -> dict[str, Any]:
    return {"shape": array.shape, "base64": base64.b64encode(array.astype(kind).tobytes()).decode()}


def _unpacked(packed: dict[str, Any], kind: str) -> Array:
    array = np.frombuffer(base64.b64decode(packed["base64"]), kind).reshape(packed["shape"])
    _require(np.isfinite(array).all())
    return array


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _examples_from_rings(rings: Array, contents: Array) -> tuple[Example, ...]:
    """The examples of a version 1 profile, as flattened pictures.

    `rings` is boards by rows by columns by rings by angles by 3. Raises ValueError if it is not.
    """
    if rings.shape != (*contents.shape, len(_RADII), _ANGLES, 3):
        raise ValueError("the rings do not fit the boards")
    boards, rows, columns = contents.shape
    cells = _ring_to_pixel_weights() @ rings.reshape(boards, rows, columns, -1, 3).astype(
        np.float32
    )
    pictures = cells.reshape(boards, rows, columns, CELL, CELL, 3).swapaxes(2, 3)
    pictures = pictures.reshape(boards, rows * CELL, columns * CELL, 3).round().astype(np.uint8)
    # A hole that was in doubt was stored as empty, even under a disc.
    buried = np.maximum.accumulate(contents > 0, axis=1) & (contents == 0)
    return tuple(
        Example(
            cv2.copyMakeBorder(picture, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_REPLICATE),
            labels,
        )
        for picture, labels in zip(pictures, np.where(buried, UNKNOWN, contents), strict=True)
    )


def _ring_to_pixel_weights() -> Array:
    """How much of each sample goes into each pixel of a cell."""
    steps = (np.arange(CELL) + 0.5) / CELL - 0.5
    places = (steps + 1j * steps[:, None]).ravel()
    by_ring = np.array([np.interp(np.abs(places), _RADII, one) for one in np.eye(len(_RADII))])
    angles = np.arange(_ANGLES) * 2 * np.pi / _ANGLES
    by_angle = np.array(
        [np.interp(np.angle(places), angles, one, period=2 * np.pi) for one in np.eye(_ANGLES)]
    )
    return (by_ring[:, None] * by_angle).reshape(-1, CELL * CELL).T.astype(np.float32)
