"""Decides which advice is due, while the engine thinks on its own thread."""

from dataclasses import dataclass

from fourseer.mcts.advice import Advice
from fourseer.mcts.background import BackgroundAdvisor
from fourseer.vision.events import Event, Settled
from fourseer.vision.tracking.letters import player_called


@dataclass(frozen=True)
class Advised(Event):
    """The engine's last word on a settled position."""

    advice: Advice
    settled: Settled


def is_advice_due(settled: Settled, side: str | None) -> bool:
    """Whether this is a game in progress and, if only one `side` is advised, its turn."""
    mover = settled.position.to_move if settled.position else None
    return mover is not None and (side is None or player_called(side, settled.colours) is mover)


class Coach:
    def __init__(self, advisor: BackgroundAdvisor, side: str | None = None) -> None:
        self._advisor, self._side = advisor, side
        self._due: Settled | None = None
        self._concluded = False

    def consider(self, settled: Settled) -> None:
        position = settled.position
        self._due = settled if is_advice_due(settled, self._side) else None
        self._concluded = False
        # On the other side's turn too: what is learned now serves the next position.
        self._advisor.think(position if position and not position.is_over else None)

    @property
    def advice(self) -> Advice | None:
        """The best so far."""
        advice = self._advisor.latest() if self._due else None
        return advice if advice and self._due and advice.position == self._due.position else None

    @property
    def owes_advice(self) -> bool:
        return self._due is not None and not self._concluded

    @property
    def activity(self) -> str | None:
        """What to tell someone who is waiting."""
        if not self._advisor.ready:
            return "Preparing the engine, which is slow only the first time"
        return "Thinking" if self._due else None

    def conclude(self, frame: int, time: float | None, wait: bool = False) -> list[Event]:
        """The final advice, once for each position."""
        if self._due is None or self._concluded:
            return []
        advice = self._advisor.wait() if wait else self.advice
        if advice is None or not advice.final:
            return []
        self._concluded = True
        return [Advised(frame, time, advice, self._due)]
