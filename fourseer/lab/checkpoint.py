"""The saved progress of a long run, which only the same run may take up again."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from fourseer.core import documents
from fourseer.core.errors import FourseerError, UsageError


class Checkpoint(documents.Document):
    """`settings` holds all that decides the result."""

    LIMIT, REMEDY = 100_000_000, "Give another --out to start again."
    RESULTS: ClassVar[tuple[str, ...]]  # the files that the run writes beside it

    settings: dict[str, Any]


_C = TypeVar("_C", bound=Checkpoint)
_T = TypeVar("_T")


class SavedProgress(Generic[_C]):
    """With no `folder`, the `settings` name one."""

    def __init__(self, kind: type[_C], settings: Mapping[str, Any], folder: Path | None) -> None:
        text, name = json.dumps(settings, sort_keys=True), kind.KIND
        self.folder = folder or Path(f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}")
        self.settings: dict[str, Any] = json.loads(text)
        self._kind, self._path = kind, self.folder / f"{name}.json"

    def load(self, read: Callable[[_C], _T]) -> _T | None:
        """What `read` makes of the checkpoint, or None if there is none yet."""
        if not self._path.exists():
            self._check_free()
            return None
        saved = documents.load(self._path, self._kind)
        if changed := [key for key, one in self.settings.items() if saved.settings.get(key) != one]:
            raise UsageError(
                f"{self.folder} holds another {saved.KIND}, which differs in: "
                f"{', '.join(changed)}. Repeat its command to go on with it, or give another --out."
            )
        with documents.checking(self._path, self._kind):
            return read(saved)

    def save(self, checkpoint: _C) -> None:
        try:
            documents.save(self._path, checkpoint)
        except FourseerError as error:
            raise FourseerError(f"{error} --out names the {checkpoint.KIND}'s folder.") from error

    def _check_free(self) -> None:
        for name in self._kind.RESULTS:
            if os.path.lexists(path := self.folder / name):
                raise FourseerError(
                    f"{path} is not from this {self._kind.KIND}, and is kept. "
                    "Move it, or give another --out."
                )
