"""Boards as arrays, and the likeliest board that obeys gravity.

A board's marks are a rows by columns array of EMPTY, X and O. Scores are log likelihoods, 3 by rows
by columns, of each mark in each hole.
"""

import numpy as np

from fourseer.game.board import Board
from fourseer.vision.geometry import Array

EMPTY, X, O = 0, 1, 2
OTHER_LETTER = [EMPTY, O, X]
_LETTERS = ".XO"


def marks_of(board: Board) -> Array:
    return np.array([[_LETTERS.index(letter) for letter in row] for row in board.rows])


def board_of(marks: Array, connect: int) -> Board:
    return Board(tuple("".join(_LETTERS[mark] for mark in row) for row in marks.tolist()), connect)


def one_hot(marks: Array) -> Array:
    return np.arange(3)[:, None, None] == marks


def marked(scores: Array, marks: Array) -> Array:
    """Each hole's score for its mark."""
    return np.choose(marks, scores)


def scores_from(disc_odds: Array, x_odds: Array) -> Array:
    """An empty hole scores 0 and the likelier colour scores the odds of a disc."""
    scores = np.zeros((3, *disc_odds.shape))
    scores[X] = disc_odds + np.minimum(x_odds, 0)
    scores[O] = disc_odds - np.maximum(x_odds, 0)
    return scores


def decode(scores: Array) -> Array:
    """The best marks in which no disc floats."""
    rows, columns = scores.shape[1:]
    gain = np.maximum(scores[X], scores[O]) - scores[EMPTY]
    by_height = np.zeros((rows + 1, columns))
    np.cumsum(gain[::-1], axis=0, out=by_height[1:])
    filled = np.arange(rows, 0, -1)[:, None] <= by_height.argmax(axis=0)
    return filled * (X + (scores[O] > scores[X]))


def landing_holes(marks: Array) -> Array:
    """A mask of the holes where the next disc can come to rest."""
    landing = marks == EMPTY
    landing[:-1] &= marks[1:] != EMPTY
    return landing


def beside(holes: Array) -> Array:
    """A mask of the holes next to any of `holes`, above, below or to a side."""
    near = np.zeros(holes.shape, bool)
    near[1:] |= holes[:-1]
    near[:-1] |= holes[1:]
    near[:, 1:] |= holes[:, :-1]
    near[:, :-1] |= holes[:, 1:]
    return near
