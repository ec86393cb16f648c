"""Advice for those who are not looking at a screen: a light over the column, and a voice."""

from collections.abc import Callable

from fourseer.assistant.captions import column_number, spoken
from fourseer.assistant.view import View
from fourseer.core.errors import FourseerError
from fourseer.hardware.leds import Leds
from fourseer.hardware.speech import Voice


def lighting(leds: Leds) -> Callable[[View], None]:
    """Only final advice is lit, so the light never wanders while the engine thinks."""

    def light(view: View) -> None:
        advice = view.advice
        if advice and advice.final and advice.column is not None:
            columns = advice.position.board.rules.columns
            leds.light(column_number(advice.column, columns, view.far_seat) - 1)
        else:
            leds.light(None)

    return light


def speaking(voice: Voice, warn: Callable[[str], None]) -> Callable[[View], None]:
    """Each thing is said once, however often a hand hides the board."""
    said: object = None

    def speak(view: View) -> None:
        nonlocal said
        words = spoken(view)
        try:
            if words and said != (view.board, words):
                said = (view.board, words)
                voice.say(words)
            voice.check()
        except FourseerError as error:
            warn(str(error))

    return speak
