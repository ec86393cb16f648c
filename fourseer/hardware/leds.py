"""One LED for each column, on a Raspberry Pi's GPIO pins."""

import tempfile
import warnings
from collections.abc import Sequence
from contextlib import chdir
from typing import Any, Self

from fourseer.core.errors import FourseerError, UsageError

# BCM numbers that no bus uses, in the order of the header.
USUAL_PINS = (17, 27, 22, 5, 6, 13, 26)


def import_gpiozero() -> Any:
    try:
        import gpiozero
    except ImportError as error:
        raise FourseerError(
            "LEDs need the system's gpiozero. On a Raspberry Pi, run "
            "`sudo apt install python3-gpiozero python3-lgpio`."
        ) from error
    return gpiozero


class Leds:
    """Use it in a `with` block, which leaves the LEDs off."""

    def __init__(self, pins: Sequence[int]) -> None:
        gpiozero = import_gpiozero()
        try:
            # lgpio opens a pipe in the working folder, which may be read-only.
            with tempfile.TemporaryDirectory() as folder, chdir(folder), warnings.catch_warnings():
                warnings.simplefilter("ignore")  # one for each pin library that it passes over
                self._board = gpiozero.LEDBoard(*pins)
        except gpiozero.PinInvalidPin as error:
            raise UsageError(f"{error}. Give BCM numbers, such as 17, to --led-pins.") from error
        except Exception as error:  # each pin library raises its own
            raise FourseerError(
                f"The GPIO pins cannot be used ({error}). LEDs need a Raspberry Pi with "
                "`sudo apt install python3-lgpio`, this user in the `gpio` group, and no other "
                "program on those pins."
            ) from error
        self._count = len(pins)
        self._lit: int | None = None

    def light(self, place: int | None) -> None:
        """Light only the LED at `place` among the pins, or none."""
        if place != self._lit:
            self._board.value = [each == place for each in range(self._count)]
            self._lit = place

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.light(None)
        self._board.close()
