"""Which advice is due, and the event that gives it."""

from dataclasses import dataclass
from typing import Any

from fourseer.mcts.advice import Advice
from fourseer.session.events import Event, Settled
from fourseer.vision.reading import player_called

PREPARING = "Preparing the engine, which compiles on its first start only"


@dataclass(frozen=True)
class Advised(Event):
    """The final advice on a settled position, or Fourseer's own move there."""

    name = "advice"
    advice: Advice
    settled: Settled
    is_own_move: bool = False

    def details(self) -> dict[str, Any]:
        return self.advice.to_json(self.settled.colours.names)


def is_advice_due(settled: Settled, side: str | None) -> bool:
    """Whether this is a game in progress and, if only one `side` is advised, its turn."""
    mover = settled.position.to_move if settled.position else None
    return mover is not None and (side is None or player_called(side, settled.colours) is mover)
