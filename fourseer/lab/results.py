"""One side's results. Light to import."""

from typing import NamedTuple


class Results(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def share(self) -> float:
        return self.points / self.games

    def after(self, points: float) -> "Results":
        """With one more game, in which this side took 1, 0.5 or 0."""
        return Results(
            self.wins + (points == 1), self.draws + (points == 0.5), self.losses + (points == 0)
        )

    def __str__(self) -> str:
        return f"{self.wins} won, {self.draws} drawn, {self.losses} lost ({self.share:.1%})"
