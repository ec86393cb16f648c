"""A table at which tests show a tracker constructed readings."""

import numpy as np

from fourseer.game.board import Board, Player
from fourseer.game.notation import format_moves, parse_moves
from fourseer.vision.events import Settled
from fourseer.vision.reading import RED_AND_YELLOW, Evidence, Reading, Status
from fourseer.vision.tracking import Tracker

X, O = Player.X, Player.O
TINTS = {".": (120, 130, 125), "X": (40, 35, 215), "O": (30, 205, 245), "glare": (250, 250, 250)}


def board(moves="", first=X):
    return parse_moves(moves, first=first).board


class Reports:
    """A tracker and all that it has said."""

    def __init__(self, tracker=None):
        self.tracker, self.events = tracker or Tracker(), []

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
    def __init__(self, fps=15, first=None, tracker=None):
        super().__init__(tracker or Tracker(first=first))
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
            x_odds = np.where(marks == "X", 7.0, -7.0)
            evidence = Evidence(disc_odds, x_odds, covered, tint, look_of(tint))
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
            self._feed(Status.NO_BOARD, problems=("too dark",))
        return self

    def _feed(self, status, **fields):
        time = self.frame / self.fps if self.fps else None
        self.events += self.tracker.update(Reading(status, self.frame, time, **fields))
        self.frame += 1


def look_of(tint):
    return np.tile(np.log(np.maximum(tint, 0) + 10) - np.log(100), 9).astype(np.float32)


def moves_of(settled):
    if settled.position is None:
        return "illegal"
    return None if settled.position.moves is None else format_moves(settled.position.moves)
