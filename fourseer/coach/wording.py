"""What people call the players and the columns, from where they sit."""

from collections.abc import Iterable
from dataclasses import dataclass

from fourseer.game.board import Names, Player
from fourseer.game.naming import column_number, listed
from fourseer.mcts.reasons import capitalised


@dataclass(frozen=True)
class Wording:
    names: Names
    width: int
    far_seat: bool = False

    def name(self, player: Player) -> str:
        return capitalised(self.names[player])

    def number(self, column: int) -> int:
        return column_number(column, self.width, self.far_seat)

    def numbers(self, columns: Iterable[int]) -> list[int]:
        return sorted(map(self.number, columns))

    def column(self, *columns: int) -> str:
        """As in "column 4" or "column 1, 3 or 6"."""
        return f"column {listed(self.numbers(columns), 'or')}"


def sentences(*parts: str) -> str:
    """Each part with a capital and a full stop."""
    return " ".join(f"{capitalised(part).rstrip('.')}." for part in parts if part)


def clock(seconds: float) -> str:
    """A time in a film, as players show it: 2:07, or 1:02:07."""
    minutes, second = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{second:02}"
        if minutes >= 60
        else f"{minutes}:{second:02}"
    )
