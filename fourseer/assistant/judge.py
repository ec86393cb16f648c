"""The engine at full strength, for the coach and the review, whatever the opponent's level."""

from fourseer.assistant.agents import Counsel
from fourseer.game.board import Rules
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.mcts.background import BackgroundAdvisor
from fourseer.mcts.settings import Settings


class Judge:
    """It starts its thread, and takes its memory, only when first asked."""

    def __init__(self, counsel: Counsel, rules: Rules) -> None:
        given = counsel if isinstance(counsel, Settings) else Settings()
        self._settings = Settings(time=given.time, threads=given.threads, seed=given.seed)
        self._rules = rules
        self._advisor: BackgroundAdvisor | None = None
        self._asked: Position | None = None

    @property
    def is_compiling(self) -> bool:
        return self._advisor is not None and not self._advisor.ready

    def verdict(self, position: Position, wait: bool) -> Advice | None:
        """The final advice, or None while it thinks. Asking of another position drops this one."""
        self._advisor = self._advisor or BackgroundAdvisor(self._settings, self._rules)
        if position != self._asked:
            self._asked = position
            self._advisor.think(position)
        advice = self._advisor.wait() if wait else self._advisor.latest()
        return advice if advice and advice.final else None

    def close(self) -> None:
        if self._advisor:
            self._advisor.close()
