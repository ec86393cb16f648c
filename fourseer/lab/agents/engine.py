"""The assistant's own engine as an agent: plain MCTS, or one of the levels."""

import time
from dataclasses import replace

from fourseer.game.board import Rules
from fourseer.game.position import Position
from fourseer.lab.agents.clock import deadline_for
from fourseer.lab.agents.names import MAX_SECONDS, AgentName
from fourseer.mcts.advisor import Advisor
from fourseer.mcts.settings import Engine, Settings


class EngineAgent:
    def __init__(self, name: AgentName, rules: Rules, seed: int | None) -> None:
        settings = Settings(time=name.time or MAX_SECONDS, playouts=name.playouts, seed=seed)
        if name.kind == "mcts":
            settings = replace(settings, engine=Engine.MCTS, prior=bool(name.prior))
        else:
            settings = replace(settings, level=name.kind)
        if name.c is not None:
            settings = replace(settings, exploration=name.c)
        self._advisor = Advisor(settings, explains=False)
        self._advisor.prepare(rules)

    def choose(self, position: Position, seconds: float) -> int:
        deadline = deadline_for(seconds, None)
        for advice in self._advisor.think(position):
            if advice.final or time.monotonic() >= deadline:
                break
        assert advice.column is not None
        return advice.column
