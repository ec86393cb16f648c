"""A profile as a versioned JSON document."""

import base64
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from fourseer.core.errors import InputError
from fourseer.core.files import check_replaceable, check_writable, read_document, write_document
from fourseer.game.board import Rules
from fourseer.vision.colours import colours_called
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.decode import decode
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.samples import ANGLES, RINGS, Samples
from fourseer.vision.geometry import Array
from fourseer.vision.orientation import Orientation
from fourseer.vision.profile import Profile

_VERSION = 1
_LIMIT = 8_000_000
_FLOATS, _BYTES = "<f4", "u1"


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
        "networks": {name: _packed(a, _FLOATS) for name, a in profile.model.to_arrays().items()},
        "examples": {
            "holes": _packed(examples.holes, _BYTES),
            "surround": _packed(examples.surround, _BYTES),
            "pitch": _packed(examples.pitch, _FLOATS),
            "contents": _packed(profile.contents, _BYTES),
        },
    }
    write_document(path, "profile", _VERSION, fields)


def load_profile(path: Path) -> Profile:
    document = read_document(path, "profile", _VERSION, _LIMIT)
    try:
        with np.errstate(over="raise", invalid="raise"):
            profile = _parsed(document)
            _try_out(profile)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is a damaged profile. Make it again with `fourseer calibrate`."
        ) from error
    return profile


def _parsed(document: dict[str, Any]) -> Profile:
    examples, bend, corners = document["examples"], document["bend"], document["corners"]
    numbers = document["columns"], document["rows"], document["rotate"]
    _require(all(type(n) is int for n in numbers) and type(document["mirror"]) is bool)
    _require(bend is None or -1 < bend < 1)
    if corners is not None:
        corners = np.array(corners, float).reshape(4, 2)
        _require(((corners >= -0.01) & (corners <= 1)).all())
    return Profile(
        Rules(document["columns"], document["rows"]),
        Orientation(document["rotate"], document["mirror"]),
        bend,
        corners,
        colours_called(document["colours"]["X"], document["colours"]["O"]),
        Model.from_arrays({k: _unpacked(v, _FLOATS) for k, v in document["networks"].items()}),
        Samples(
            _unpacked(examples["holes"], _BYTES),
            _unpacked(examples["surround"], _BYTES),
            _unpacked(examples["pitch"], _FLOATS),
        ),
        _unpacked(examples["contents"], _BYTES),
    )


def _try_out(profile: Profile) -> None:
    """Read the first example, so that arrays which do not belong together fail now."""
    examples, rules = profile.examples, profile.rules
    shape = len(examples), rules.rows, rules.columns
    _require(examples.holes.shape == (*shape, RINGS + 1, ANGLES, 3))
    _require(profile.contents.shape == shape and np.isin((1, 2), profile.contents).all())
    _require(profile.model.specialist and profile.model.blend and profile.model.x_colour)
    appearance = describe(examples[:1])
    odds = profile.model.judge(appearance)[0]
    full = decode(appearance, np.full_like(odds, 9) * (1, -1), profile.model)
    profile.misfit(appearance, full.sides)


def _packed(array: Array, kind: str) -> dict[str, Any]:
    return {"shape": array.shape, "base64": base64.b64encode(array.astype(kind).tobytes()).decode()}


def _unpacked(packed: dict[str, Any], kind: str) -> Array:
    array = np.frombuffer(base64.b64decode(packed["base64"]), kind).reshape(packed["shape"])
    _require(np.isfinite(array).all())
    return array


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
