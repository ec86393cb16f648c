"""Advice from any Agent, in place of the engine's."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from fourseer.game.agent import Agent
from fourseer.game.board import Rules
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice, Outcome, Verdict
from fourseer.mcts.settings import Settings


@dataclass(frozen=True)
class AgentPlan:
    """`make` may take seconds, so it is left to whoever can afford the wait."""

    make: Callable[[Rules], Agent]
    seconds: float


AdvisorSpec: TypeAlias = Settings | AgentPlan


def agent_advice(agent: Agent, position: Position, seconds: float) -> Advice:
    started = time.monotonic()
    column = agent.choose(position, seconds)
    return bare_advice(position, column, time.monotonic() - started)


def bare_advice(position: Position, column: int | None, seconds: float) -> Advice:
    """It names a column, and claims nothing about where it leads."""
    columns, legal = position.board.rules.columns, position.legal_columns()
    unknown = Verdict(Outcome.UNKNOWN, proved=False)
    return Advice(
        position=position,
        column=column,
        outcome=Outcome.UNKNOWN,
        scores=(None,) * columns,
        visits=(0,) * columns,
        playouts=0,
        seconds=seconds,
        final=True,
        verdicts=tuple(unknown if each in legal else None for each in range(columns)),
    )


class BackgroundAgent:
    """Stands in for a BackgroundAdvisor. An agent cannot be interrupted, only ignored."""

    def __init__(self, plan: AgentPlan, rules: Rules) -> None:
        self.ready = False
        self._changed = threading.Condition()
        self._position: Position | None = None
        self._advice: Advice | None = None
        self._failure: Exception | None = None
        self._closed = False
        threading.Thread(target=self._run, args=(plan, rules), name="agent", daemon=True).start()

    def think(self, position: Position | None) -> None:
        with self._changed:
            self._position, self._advice = position, None
            self._changed.notify_all()

    def latest(self) -> Advice | None:
        if self._failure:
            raise self._failure
        return self._advice

    def wait(self) -> Advice | None:
        with self._changed:
            self._changed.wait_for(lambda: self._failure or not self._unanswered())
        return self.latest()

    def close(self) -> None:
        self._closed = True
        self.think(None)

    def _unanswered(self) -> Position | None:
        return None if self._advice else self._position

    def _run(self, plan: AgentPlan, rules: Rules) -> None:
        try:
            agent, self.ready = plan.make(rules), True
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self._closed or self._unanswered())
                    position = self._position
                if position is None:
                    return
                advice = agent_advice(agent, position, plan.seconds)
                with self._changed:
                    if position is self._position:
                        self._advice = advice
                        self._changed.notify_all()
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify_all()
