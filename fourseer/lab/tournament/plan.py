"""Who plays whom in a tournament, and on what terms."""

import hashlib
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

from fourseer.core.errors import UsageError
from fourseer.core.files import read_bytes
from fourseer.game.board import STANDARD, Rules
from fourseer.lab.agents.guest import MAX_BYTES
from fourseer.lab.agents.names import parse_agent
from fourseer.lab.match import MAX_GAMES, Fixture, fixtures_between, openings_for
from fourseer.lab.tournament.entrants import KEPT

MAX_AGENTS = 64


@dataclass(frozen=True)
class Plan:
    """`games` is for each pair of agents. Paths in their names start from `folder`."""

    agents: tuple[str, ...]
    games: int
    seconds: float
    opening: int
    seed: int = 0
    rules: Rules = STANDARD
    folder: Path = field(default_factory=Path.cwd)

    def __post_init__(self) -> None:
        count = len(self.agents)
        if not 2 <= count <= MAX_AGENTS:
            raise UsageError(f"A tournament takes 2 to {MAX_AGENTS} agents, as in: random minimax")
        if any(parse_agent(text).kind == "human" for text in self.agents):
            raise UsageError("A human cannot enter a tournament. Use `fourseer play`.")
        name, entries = Counter(self.agents).most_common(1)[0]
        if entries > 1:
            raise UsageError(f"{name} is entered {entries} times. Name each agent once.")
        if self.games % 2:
            raise UsageError("Each opening is played from both sides, so make --games even.")
        if self.games * count * (count - 1) // 2 > MAX_GAMES:
            raise UsageError(f"That is over {MAX_GAMES:,} games in all. Lower --games.")

    def settings(self) -> dict[str, Any]:
        """All that decides the result, the agents' own files included."""
        paths = [path for text in self.agents for path in parse_agent(text, self.folder).files]
        files = [hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest() for path in paths]
        return {key: value for key, value in asdict(self).items() if key != "folder"} | {
            "files": files
        }

    def fixtures(self) -> list[Fixture]:
        """All pairs get the same openings, and pairs that share agents come together."""
        openings, group = openings_for(self.rules, self.games, self.opening, self.seed), KEPT // 2
        pairs = sorted(
            combinations(range(len(self.agents)), 2),
            key=lambda pair: (pair[0] // group, pair[1] // group),
        )
        return [
            fixture
            for pair in pairs
            for fixture in fixtures_between(pair, self.games, openings, self.seed)
        ]
