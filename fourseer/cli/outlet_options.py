"""The options that send the advice somewhere other than the window."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.core.errors import UsageError
from fourseer.hardware.leds import USUAL_PINS

if TYPE_CHECKING:
    from fourseer.assistant.web.site import PageOptions

Lan = Annotated[
    bool, typer.Option("--lan", help="Serve the page to the local network, with a token.")
]
Port = Annotated[
    int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="The page's port.")
]


@dataclass(frozen=True)
class OutletOptions:
    web: Annotated[bool, typer.Option("--web", help="Serve a page, and open no window.")] = False
    lan: Lan = False
    port: Port = None
    speak: Annotated[bool, typer.Option("--speak", help="Say the advice aloud.")] = False
    leds: Annotated[
        bool, typer.Option("--leds", help="Light the column's LED, on a Raspberry Pi.")
    ] = False
    led_pins: Annotated[
        str | None,
        typer.Option(
            "--led-pins",
            metavar="N,N,...",
            help=f"The LEDs' GPIO numbers.  [default: {','.join(map(str, USUAL_PINS))}]",
        ),
    ] = None

    @property
    def wants_page(self) -> bool:
        return self.web or self.lan or self.port is not None

    def page(self) -> "PageOptions":
        from fourseer.assistant.web.site import PageOptions

        return PageOptions(self.lan, self.port)

    def pins(self, columns: int) -> tuple[int, ...] | None:
        """None if no LEDs are wanted."""
        if self.led_pins is None and not self.leds:
            return None
        pins: tuple[int, ...] = USUAL_PINS
        if self.led_pins is not None:
            parts = re.findall(r"[^\s,;]+", self.led_pins)
            numbers = [re.fullmatch(r"(?:gpio)?([0-9]{1,2})", part.lower()) for part in parts]
            pins = tuple(int(number[1]) for number in numbers if number) if all(numbers) else ()
        if not len(pins) == len(set(pins)) == columns:
            raise UsageError(
                f"The LEDs need {columns} different pins, one for each column. "
                "Give their GPIO numbers, as in --led-pins 17,27,22,5,6,13,26."
            )
        return pins
