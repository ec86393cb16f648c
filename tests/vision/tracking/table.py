"""A table at which tests show a tracker constructed readings."""

import numpy as np

from fourseer.game.board import Board, Player
from fourseer.game.notation import format_moves, parse_moves
from fourseer.session.events import Settled
from fourseer.session.keeper import Keeper
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.discs.flat import BORDER, CELL
from fourseer.vision.problems import BoardProblem
from fourseer.vision.reading import RED_AND_YELLOW, Reading, Status

X, O = Player.X, Player.O
FRAME = (170, 70, 20)
TINTS = {".": (120, 130, 125), "X": (40, 35, 215), "O": (30, 205, 245), "glare": (250, 250, 250)}


def board(moves="", first=X):
    return parse_moves(moves, first=first).board


class Reports:
    """A keeper, with its tracker, and all that it has said."""

    def __init__(self, keeper=None):
        self.keeper, self.events = keeper or Keeper(), []

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def positions(self):
        return self.of(Settled)

    @property
    def boards(self):
        return [event.board for event in self.positions]

    @property
    def moves(self):
        """The move string of each settled board; None if unknown and "illegal" if illegal."""
        return [moves_of(event) for event in self.positions]


class Table(Reports):
    def __init__(self, fps=15, first=None, keeper=None):
        super().__init__(keeper or Keeper(first=first))
        self.fps, self.frame = fps, 0
        self.random = np.random.default_rng(0)

    def show(
        self,
        shown,
        seconds=1.0,
        *,
        hidden=(),
        tints=None,
        odds=None,
        sureness=7.0,
        noise=0.0,
        colours=RED_AND_YELLOW,
        misplaced=False,
    ):
        """Show a board or move string. `tints` and `odds` override what single holes give."""
        shown = shown if isinstance(shown, Board) else board(shown)
        marks = np.array([list(row) for row in shown.rows])
        for _ in range(max(1, round(seconds * self.fps)) if self.fps else 1):
            tint = np.array([[TINTS[mark] for mark in row] for row in shown.rows], np.float32)
            if colours.x.bgr != TINTS["X"]:
                tint[marks == "X"], tint[marks == "O"] = colours.x.bgr, colours.o.bgr
            disc_odds = np.where(marks == ".", -sureness, sureness)
            disc_odds = disc_odds + noise * self.random.normal(size=marks.shape)
            covered = np.zeros(marks.shape)
            for cell in hidden:
                covered[cell], tint[cell], disc_odds[cell] = 1, (130, 150, 210), 3
            for cell, value in (tints or {}).items():
                tint[cell] = value
            for cell, value in (odds or {}).items():
                disc_odds[cell] = value
            tint += self.random.normal(0, 1.5, tint.shape)
            evidence = evidence_of(
                marks == "X",
                tint,
                disc_odds,
                covered,
                self.random.choice([1, -1]),
                colours,
                misplaced,
            )
            sure = not covered.any() and np.abs(disc_odds).min() > 3
            status = Status.OK if sure else Status.UNSURE
            self._feed(status, board=shown, colours=colours, evidence=evidence)
        return self

    def play(self, moves, start=0, first=X):
        for count in range(start, len(moves) + 1):
            self.show(board(moves[:count], first))
        return self

    def hide(self, seconds):
        for _ in range(round(seconds * self.fps) if self.fps else 1):
            self._feed(Status.NO_BOARD, doubts=(BoardProblem.HIDDEN,))
        return self

    def _feed(self, status, **fields):
        time = self.frame / self.fps if self.fps else None
        self.events += self.keeper.update(Reading(status, self.frame, time, **fields))
        self.frame += 1


def evidence_of(is_x, tint, disc_odds, covered, x_group, colours, misplaced):
    """As the network gives it: either colour may be its first group."""
    steps = (np.arange(CELL) + 0.5) / CELL - 0.5
    inside = (np.hypot(steps, steps[:, None]) < 0.4)[..., None]
    cells = np.where(inside, tint[:, :, None, None], FRAME).swapaxes(1, 2)
    flat = cells.reshape(len(tint) * CELL, -1, 3).clip(0, 255).astype(np.uint8)
    flat = np.pad(flat, ((BORDER, BORDER), (BORDER, BORDER), (0, 0)), mode="edge")
    return Evidence(
        flat,
        disc_odds,
        np.where(is_x, 7.0, -7.0) * x_group,
        np.where(covered, 6.0, -8.0),
        np.where(is_x[..., None], colours.x.bgr, colours.o.bgr) / 255,
        np.log([0.997, 0.001, 0.001, 0.001]),
        4.0 if misplaced else -8.0,
    )


def moves_of(settled):
    if settled.position is None:
        return "illegal"
    return None if settled.moves is None else format_moves(settled.moves)
