"""Speech through the system's own program."""

import shutil
import subprocess
from contextlib import suppress
from typing import Self

from fourseer.core.errors import FourseerError

_PROGRAMS = ("espeak-ng", "espeak", "say")  # each reads its words from standard input
_LAST_WORDS_SECONDS = 5.0


class Voice:
    """Never keeps its caller waiting. Use it in a `with` block."""

    def __init__(self) -> None:
        program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
        if program is None:
            raise FourseerError("Speech needs espeak-ng. Run `sudo apt install espeak-ng`.")
        self.program = program
        self._speech: subprocess.Popen[bytes] | None = None
        self._complained = False

    def say(self, words: str) -> None:
        """Cuts short whatever is still being said, which is out of date."""
        self._hush()
        self._speech = speech = subprocess.Popen(
            [self.program], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        assert speech.stdin is not None
        with suppress(BrokenPipeError), speech.stdin:
            speech.stdin.write(words.encode(errors="replace") + b"\n")

    def check(self) -> None:
        """Raises, the first time only, if the last words could not be played."""
        speech = self._speech
        if speech is None or speech.poll() is None:
            return
        assert speech.stderr is not None
        # With no sound card espeak-ng says so, and still exits with 0.
        failed = speech.returncode != 0 or b"error:" in speech.stderr.read()
        self._hush()
        if failed and not self._complained:
            self._complained = True
            raise FourseerError(
                "The advice cannot be spoken: no sound comes out. "
                "Connect a speaker, and check it with `espeak-ng hello`."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            if self._speech and not failure:
                with suppress(subprocess.TimeoutExpired):
                    self._speech.wait(_LAST_WORDS_SECONDS)
        finally:
            self._hush()

    def _hush(self) -> None:
        speech, self._speech = self._speech, None
        if speech:
            with speech:
                speech.kill()
