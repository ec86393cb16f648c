"""Speech through the system's own program."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

from fourseer.core.errors import FourseerError

SOUND_CARDS = Path("/proc/asound")
_ALSA_SETTINGS = ("/etc/asound.conf", "~/.asoundrc")
# The flag 16 keeps SAPI from taking the words for XML.
_SAPI = (
    "$ErrorActionPreference = 'Stop'; "
    "$words = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd(); "
    "(New-Object -ComObject SAPI.SpVoice).Speak($words, 16)"
)
# Each program and its arguments. All read their words from standard input, as UTF-8.
_PROGRAMS = {"espeak-ng": (), "espeak": (), "say": ()}
_WINDOWS_PROGRAMS = {"powershell": ("-NoProfile", "-NonInteractive", "-Command", _SAPI)}
_LAST_WORDS_SECONDS = 5.0


class Voice:
    """Never keeps its caller waiting. Use it in a `with` block."""

    def __init__(self) -> None:
        programs = _WINDOWS_PROGRAMS if sys.platform == "win32" else _PROGRAMS
        self._command = next(
            ([path, *rest] for name, rest in programs.items() if (path := shutil.which(name))), []
        )
        if not self._command:
            raise FourseerError(
                "Speech needs Windows PowerShell. Add its folder to PATH."
                if sys.platform == "win32"
                else "Speech needs espeak-ng. Run `sudo apt install espeak-ng`."
            )
        self.program = self._command[0]
        self.usb_card = _usb_card_behind_hdmi()
        self._speech: subprocess.Popen[bytes] | None = None
        self._complained = False

    def say(self, words: str) -> None:
        """Cuts short whatever is still being said, which is out of date."""
        self._hush()
        self._speech = speech = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "ALSA_CARD": self.usb_card} if self.usb_card else None,
            # PowerShell would change the title and font of a console that it shared.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert speech.stdin is not None
        with suppress(OSError), speech.stdin:  # it has already failed, as `check` will say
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
                "Connect a speaker, and make it the system's default output."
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


def _usb_card_behind_hdmi() -> str | None:
    """The number of a USB speaker that ALSA would pass over for HDMI, as it does on a Pi 5."""
    try:
        is_chosen = any(Path(path).expanduser().exists() for path in _ALSA_SETTINGS)
        if is_chosen or "ALSA_CARD" in os.environ:
            return None
        if "hdmi" not in (SOUND_CARDS / "card0" / "id").read_text().lower():
            return None
    except (OSError, RuntimeError):  # no ALSA, or no home folder
        return None
    # A webcam's microphone is a USB card too, but has nothing to play on.
    cards = sorted(mark.parent for mark in SOUND_CARDS.glob("card*/usbid"))
    return next((card.name.removeprefix("card") for card in cards if any(card.glob("pcm*p"))), None)
