"""JSON that is checked against a declared class: stored documents, actions and requests."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import msgspec

from fourseer.core.errors import InputError
from fourseer.core.files import decode_text, read_bytes, write_bytes

if TYPE_CHECKING:
    from typing_extensions import TypeForm

MAX_NESTING = 32
_LARGEST = 100_000_000
_TO_A_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+"?)*+(.?)')
_PLAIN_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bytes": "base64 text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}


class NewerVersionError(InputError):
    """A later release wrote the document, so it is not damaged and must be left alone."""


class Document(msgspec.Struct):
    """A stored file's fields. It starts with `"format": "fourseer-KIND"` and its `"version"`.

    Unknown fields are ignored. `__post_init__` may raise a ValueError that says what is wrong.
    """

    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1
    LIMIT: ClassVar[int] = 1_000_000  # bytes
    REMEDY: ClassVar[str] = "Make it again."  # if it is damaged


_D = TypeVar("_D", bound=Document)
_T = TypeVar("_T")


def save(path: Path, document: Document) -> None:
    """Write the whole document or leave the old file as it was."""
    write_bytes(path, encode(document))


def encode(document: Document) -> bytes:
    heading = {"format": f"fourseer-{document.KIND}", "version": document.VERSION}
    return (json.dumps(heading | msgspec.to_builtins(document), allow_nan=False) + "\n").encode()


def load(path: Path, newest: type[_D], *earlier: type[_D]) -> _D:
    """Open a document. A class reads each version up to its own, unless an `earlier` one does."""
    return decode(read_bytes(path, newest.LIMIT), path, newest, *earlier)


def decode(content: bytes | str, source: Path | str, newest: type[_D], *earlier: type[_D]) -> _D:
    """As `load`, for a document that is not in a file. `source` is what messages call it."""
    kind = newest.KIND
    if not content.strip():
        raise InputError(f"{source} is empty. {newest.REMEDY}")
    try:
        fields = _json(content, newest.LIMIT)
    except ValueError as error:
        raise InputError(
            f"{source} is not a Fourseer {kind}, or is damaged: {error}. {newest.REMEDY}"
        ) from error
    if not isinstance(fields, dict) or fields.get("format") != f"fourseer-{kind}":
        raise InputError(f"{source} is not a Fourseer {kind}. Check the path.")
    with checking(source, newest):
        if type(version := fields.get("version")) is not int or version < 1:
            raise ValueError("it has no format version as a whole number")
    if version > newest.VERSION:
        raise NewerVersionError(f"{_too_new(source, newest, version)} Upgrade Fourseer to open it.")
    able = (one for one in (newest, *earlier) if version <= one.VERSION)
    with checking(source, newest):
        return msgspec.convert(fields, min(able, key=lambda one: one.VERSION))


@contextmanager
def checking(source: Path | str, kind: type[Document]) -> Iterator[None]:
    """Report a ValueError in the block as damage to the document."""
    try:
        yield
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(
            f"{source} is a damaged {kind.KIND}: {_cause(error)}. {kind.REMEDY}"
        ) from error


def check_replaceable(path: Path, kind: type[Document] | None = None) -> None:
    """Refuse to write over a stored document, unless it is a `kind` that we could have written."""
    try:
        fields = _json(read_bytes(path, _LARGEST), _LARGEST) if path.is_file() else None
    except ValueError:
        return
    match fields:
        case {"format": str(found), "version": int(version)} if found.startswith("fourseer-"):
            if kind is None or found != f"fourseer-{kind.KIND}":
                raise InputError(f"{path} is a {found:.40} file, and is kept. Write elsewhere.")
            if version > kind.VERSION:
                raise NewerVersionError(
                    f"{_too_new(path, kind, version)} It is kept: "
                    "write elsewhere, or upgrade Fourseer."
                )


def parse(
    content: bytes | str, kind: "TypeForm[_T]", what: str, remedy: str, limit: int = 100_000
) -> _T:
    """JSON with no heading, such as a request, as a `kind`. Messages start with `what`."""
    with _refusing(what, remedy):
        value = _json(content, limit)
    return convert(value, kind, what, remedy)


def convert(value: object, kind: "TypeForm[_T]", what: str, remedy: str) -> _T:
    """As `parse`, for JSON that has been parsed already."""
    with _refusing(what, remedy):
        converted: _T = msgspec.convert(value, kind)
    return converted


@contextmanager
def _refusing(what: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{what} cannot be used: {_cause(error)}. {remedy}") from error


def json_fault(error: ValueError) -> str:
    """Where the parser stopped. What stands there shows a comment, a curly quote or the like."""
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    if not (rest := error.doc[error.pos : error.pos + 20].partition("\n")[0].strip()):
        return f"it is not valid JSON, as it breaks off in line {error.lineno}"
    return f"it is not valid JSON at line {error.lineno}, column {error.colno}, from {rest!r} on"


def line_nested_too_deep(text: str) -> int | None:
    """Ask before parsing, since the parser's only limit is the stack."""
    depth = 0
    for found in _TO_A_BRACKET.finditer(text):
        depth = depth + 1 if found[1] in ("[", "{") else max(depth - 1, 0)
        if depth > MAX_NESTING:
            return text.count("\n", 0, found.end()) + 1
    return None


def _json(content: bytes | str, limit: int) -> Any:
    if len(content) > limit:
        raise ValueError(f"it is over the limit of {limit:,} bytes")
    text = content if isinstance(content, str) else decode_text(content)
    if line_nested_too_deep(text):
        raise ValueError(f"it is nested more than {MAX_NESTING} deep")
    try:  # not msgspec's parser, which gives no line for a fault and takes no 1.0 for a count
        return json.loads(text, parse_float=_number, parse_constant=_number)
    except ValueError as error:
        raise ValueError(json_fault(error)) from error


def _number(text: str) -> float:
    """An int if it is whole, since people and other programs write a count as 1.0."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text:.20} is not a finite number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _cause(error: Exception) -> str:
    """Reword msgspec's "Expected `int`, got `str` - at `$.rows`" for people."""
    words, _, field = str(error).rstrip(".").partition(" - at `$")
    if isinstance(error, msgspec.ValidationError):
        words = re.sub("^Object missing required field", "it has no", words)
        words = re.sub("^Invalid (enum )?value", "it cannot be", words)
        if words.startswith("Expected"):
            words = re.sub(r"`(\w+)`", _plain, words.replace(" | ", "` or `"))
            words = words.replace("Expected", "expected", 1)
    return f"in `{field.strip('.`'):.80}`, {words:.300}" if field else f"{words:.300}"


def _plain(name: re.Match[str]) -> str:
    return _PLAIN_WORDS.get(name[1], name[1])


def _too_new(source: Path | str, kind: type[Document], version: int) -> str:
    return (
        f"{source} is a {kind.KIND} of format version {version}, "
        f"and this Fourseer reads up to {kind.VERSION}."
    )
