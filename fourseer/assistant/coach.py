"""Decides which advice is due, while the engine thinks on its own thread."""

from dataclasses import dataclass, replace
from typing import Any, Self

from fourseer.assistant.agents import BackgroundAgent, Counsel
from fourseer.game.board import STANDARD, Rules
from fourseer.mcts.advice import Advice
from fourseer.mcts.background import BackgroundAdvisor
from fourseer.mcts.settings import Engine, Level, Settings
from fourseer.vision.events import Event, Settled
from fourseer.vision.tracking.letters import player_called


@dataclass(frozen=True)
class Advised(Event):
    """The engine's last word on a settled position."""

    name = "advice"
    advice: Advice
    settled: Settled

    def details(self) -> dict[str, Any]:
        return self.advice.to_json(self.settled.colours.names)


@dataclass(frozen=True)
class Coaching:
    """Who is advised and how. `withheld` is true while a hint waits to be asked for."""

    counsel: Counsel
    side: str | None = None
    hints_hidden: bool = False
    withheld: bool = False

    @property
    def level(self) -> str | None:
        return self.counsel.level if isinstance(self.counsel, Settings) else None


def is_advice_due(settled: Settled, side: str | None) -> bool:
    """Whether this is a game in progress and, if only one `side` is advised, its turn."""
    mover = settled.position.to_move if settled.position else None
    return mover is not None and (side is None or player_called(side, settled.colours) is mover)


def _started(counsel: Counsel, rules: Rules) -> BackgroundAdvisor | BackgroundAgent:
    if isinstance(counsel, Settings):
        return BackgroundAdvisor(counsel, rules)
    return BackgroundAgent(counsel, rules)


class Coach:
    """Use it in a `with` block, which ends the engine's thread."""

    def __init__(self, counsel: Counsel, rules: Rules = STANDARD, side: str | None = None) -> None:
        self._given = self._wanted = self._running = counsel
        self._rules, self._side = rules, side
        self._advisor = _started(counsel, rules)
        self._settled: Settled | None = None
        self._hints_hidden = self._asked = self._concluded = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._advisor.close()

    def consider(self, settled: Settled) -> None:
        self._settled, self._asked = settled, False
        self._think()

    def set_level(self, level: str) -> None:
        if isinstance(self._given, Settings):
            engine = self._given.engine if level == Level.PERFECT else Engine.AUTO
            self._wanted = replace(self._given, level=level, engine=engine)

    def set_side(self, side: str | None) -> None:
        self._side = side

    def hide_hints(self, hidden: bool) -> None:
        self._hints_hidden, self._asked = hidden, False

    def reveal(self) -> None:
        """Give this position's hint, though hints are hidden."""
        self._asked = True

    @property
    def coaching(self) -> Coaching:
        withheld = self._is_advised_turn and self._due is None
        return Coaching(self._wanted, self._side, self._hints_hidden, withheld)

    @property
    def advice(self) -> Advice | None:
        """The best so far."""
        due = self._due
        advice = self._advisor.latest() if due and self._wanted == self._running else None
        return advice if advice and due and advice.position == due.position else None

    @property
    def owes_advice(self) -> bool:
        return self._due is not None and not self._concluded

    @property
    def activity(self) -> str | None:
        """What to tell someone who is waiting."""
        if not self._advisor.ready:
            return "Preparing the engine, which compiles on its first start only"
        return "Thinking" if self._due else None

    def conclude(self, frame: int, time: float | None, wait: bool = False) -> list[Event]:
        """The final advice, once for each position and level."""
        # Not while it compiles: the next engine would have to start that again.
        if self._wanted != self._running and self._advisor.ready:
            self._advisor.close()
            self._advisor, self._running = (
                _started(self._wanted, self._rules),
                self._wanted,
            )
            self._think()
        due = self._due
        if due is None or self._concluded:
            return []
        advice = self._advisor.wait() if wait else self.advice
        if advice is None or not advice.final:
            return []
        self._concluded = True
        return [Advised(frame, time, advice, due)]

    @property
    def _is_advised_turn(self) -> bool:
        return self._settled is not None and is_advice_due(self._settled, self._side)

    @property
    def _due(self) -> Settled | None:
        wanted = self._asked or not self._hints_hidden
        return self._settled if wanted and self._is_advised_turn else None

    def _think(self) -> None:
        position = self._settled.position if self._settled else None
        self._concluded = False
        # On the other side's turn too: what is learned now serves the next position.
        self._advisor.think(position if position and not position.is_over else None)
