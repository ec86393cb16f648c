"""The saved progress of a long run, which only the same run may take up again."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from fourseer.core.errors import FourseerError, InputError, UsageError
from fourseer.core.files import read_document, write_document

Progress = TypeVar("Progress")

VERSION = 1
_MAX_BYTES = 100_000_000


class SavedProgress:
    """`settings` holds all that decides the result. With no `folder`, they name one."""

    def __init__(self, kind: str, settings: Mapping[str, Any], folder: Path | None) -> None:
        text = json.dumps(settings, sort_keys=True)
        self.folder = folder or Path(f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:8]}")
        self._kind, self._settings = kind, json.loads(text)
        self._path = self.folder / f"{kind}.json"

    def load(self, read: Callable[[dict[str, Any]], Progress]) -> Progress | None:
        """What `read` makes of the saved fields; None if there are none yet."""
        if not self._path.exists():
            return None
        document = read_document(self._path, self._kind, VERSION, _MAX_BYTES)
        try:
            saved = document["settings"]
            changed = [key for key, value in self._settings.items() if saved[key] != value]
            if not changed:
                return read(document)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"{self._path} is a damaged {self._kind}. Delete it to start again."
            ) from error
        raise UsageError(
            f"{self.folder} holds another {self._kind}, which differs in: {', '.join(changed)}. "
            "Repeat its command to go on with it, or give another --out."
        )

    def save(self, fields: Mapping[str, Any]) -> None:
        try:
            write_document(self._path, self._kind, VERSION, {"settings": self._settings, **fields})
        except FourseerError as error:
            raise FourseerError(f"{error} --out names the {self._kind}'s folder.") from error
