"""Decides which advice is due, while the engine thinks on its own thread."""

from dataclasses import dataclass, replace
from typing import Any, Self

from fourseer.coach.explanations import column_remark, line_remark
from fourseer.coach.remarks import Remark
from fourseer.coach.wording import Wording
from fourseer.game.board import STANDARD, Rules
from fourseer.game.record import Seating
from fourseer.mcts.advice import Advice
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.mcts.background import BackgroundAdvisor
from fourseer.mcts.settings import Engine, Level, Settings
from fourseer.session.commands import (
    Coaching,
    Command,
    Explain,
    HideHints,
    Request,
    SetLevel,
    SetSide,
)
from fourseer.vision.events import Event, Settled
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


class AdviceGuide:
    """Use it in a `with` block, which ends the engine's thread."""

    seating = Seating()

    def __init__(self, spec: AdvisorSpec, rules: Rules = STANDARD, side: str | None = None) -> None:
        self._given = self._wanted = self._running = spec
        self._rules, self._side = rules, side
        self._advisor = BackgroundAdvisor(spec, rules)
        self._settled: Settled | None = None
        self._hints_hidden = self._asked = self._concluded = False
        self._question: Explain | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._advisor.close()

    def consider(self, settled: Settled | None) -> None:
        self._settled, self._asked, self._question = settled, False, None
        self._think()

    def obey(self, command: Command) -> str | None:
        match command:
            case Request.HINT:
                self._asked = True  # for this position only
            case HideHints(hidden):
                self.hide_hints(hidden)
            case SetLevel(level):
                self.set_level(level)
            case SetSide(side):
                self.set_side(side)
            case Explain():
                self._question = None if command == self._question else command
            case Request.NEXT_LEVEL if current := self.coaching.level:
                levels = list(Level)
                self.set_level(levels[(levels.index(Level(current)) + 1) % len(levels)])
                return f"Level: {self.coaching.level}"
            case Request.NEXT_LEVEL:
                return "An agent has no levels"
        return None

    def remark(self, wording: Wording) -> Remark | None:
        """The answer to what was asked about the advice."""
        advice, question = self.advice, self._question
        if not (question and advice and advice.final):
            return None
        if question.column is None:
            return line_remark(advice, wording)
        return column_remark(advice, question.column, wording)

    def set_level(self, level: str) -> None:
        if isinstance(self._given, Settings):
            engine = self._given.engine if level == Level.PERFECT else Engine.AUTO
            self._wanted = replace(self._given, level=level, engine=engine)

    def set_side(self, side: str | None) -> None:
        self._side = side

    def hide_hints(self, hidden: bool) -> None:
        self._hints_hidden, self._asked = hidden, False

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
            return PREPARING
        return "Thinking" if self._due else None

    def conclude(self, frame: int, time: float | None, wait: bool = False) -> list[Event]:
        """The final advice, once for each position and level."""
        self._change_engine()
        due = self._due
        advice = self.choice(wait) if due and not self._concluded else None
        if due is None or advice is None:
            return []
        self._concluded = True
        return [Advised(frame, time, advice, due)]

    def choice(self, wait: bool) -> Advice | None:
        """The final advice at the level wanted, whether or not it may be shown."""
        self._change_engine()
        advice = self._advisor.wait() if wait else self._advisor.latest()
        return advice if advice and advice.final and self._wanted == self._running else None

    def _change_engine(self) -> None:
        # Not while it compiles: the next engine would have to start that again.
        if self._wanted != self._running and self._advisor.ready:
            self._advisor.close()
            self._advisor, self._running = (
                BackgroundAdvisor(self._wanted, self._rules),
                self._wanted,
            )
            self._think()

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
