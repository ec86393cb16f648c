"""Advice for those who are not looking at a screen: a light over the column, and a voice."""

from collections.abc import Callable

from fourseer.core.errors import FourseerError
from fourseer.game.naming import column_number
from fourseer.hardware.leds import Leds
from fourseer.hardware.speech import Voice
from fourseer.session.captions import spoken
from fourseer.session.view import View


def lighting(leds: Leds) -> Callable[[View], None]:
    """Only final advice, or the one disc to drop, is lit: the light never wanders."""

    def light(view: View) -> None:
        advice, discs = view.advice, () if view.in_doubt else view.marks.drop
        column = advice.column if advice and advice.final else None
        if len(discs) == 1:
            column = discs[0].cell.column
        if column is None or view.board is None:
            leds.light(None)
        else:
            leds.light(column_number(column, view.board.rules.columns, view.far_seat) - 1)

    return light


def speaking(voice: Voice, warn: Callable[[str], None]) -> Callable[[View], None]:
    """Each thing is said once, however often a hand hides the board."""
    said: tuple[object, str] | None = None

    def speak(view: View) -> None:
        nonlocal said
        words = spoken(view)
        if said and view.settled and said[0] != view.board:
            said = None  # a move that is taken back and made again is news
        try:
            if words and said != (view.board, words):
                said = (view.board, words)
                voice.say(words)
            voice.check()
        except FourseerError as error:
            warn(str(error))

    return speak
