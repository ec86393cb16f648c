"""The options that make Fourseer an opponent or a coach."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.groups import AdviceOptions
from fourseer.coach.match import CoachMode
from fourseer.core.errors import UsageError
from fourseer.game.record import checked_name

if TYPE_CHECKING:
    from fourseer.assistant.setup import Setup


@dataclass(frozen=True)
class MatchOptions:
    play: Annotated[
        str | None,
        typer.Option("--play", metavar="COLOUR", help="Play this colour against you, at --level."),
    ] = None
    coach: Annotated[
        CoachMode | None,
        typer.Option(
            "--coach",
            case_sensitive=False,
            help="Show no verdicts, but warn of blunders or give hints on request.  [default: off]",
        ),
    ] = None
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="COLOUR=NAME",
            help="Who plays a colour, for `games` and `practise`. With --play, the name will do.",
        ),
    ] = None

    def applied(self, setup: "Setup", advice: AdviceOptions) -> "Setup":
        coach = self.coach or CoachMode.OFF
        if advice.no_advice and (self.play is not None or coach is not CoachMode.OFF or self.names):
            raise UsageError("--play, --coach and --name need the engine. Leave out --no-advice.")
        if self.play is not None and advice.side is not None:
            raise UsageError("With --play, the other colour is yours. Leave out --for.")
        if self.play is not None and not self.play.strip():
            raise UsageError("--play needs a colour, as in --play yellow.")
        people = {}
        for text in self.names or ():
            colour, _, name = text.partition("=") if "=" in text else ("", "", text)
            colour = colour.strip().lower()
            if not (colour or self.play):
                raise UsageError(f"--name {text} needs a colour, as in --name red=Ann.")
            if colour in people or (self.play and colour == self.play.strip().lower()):
                raise UsageError(f"--name {text}: that colour has a player already. Leave it out.")
            people[colour] = checked_name(name)
        stated = setup.stated | {"coach"} if self.coach else setup.stated
        return replace(setup, play=self.play, coach_mode=coach, people=people, stated=stated)
