"""Which of the reader's two colours is the game's X."""

import math

import numpy as np

from fourseer.game.board import Board, Player
from fourseer.vision.geometry import Array
from fourseer.vision.reading import Colours, Evidence
from fourseer.vision.tracking.scores import O, X


def swapped(ours: Colours, theirs: Colours, board: Board) -> bool:
    """Whether `theirs` calls O what `ours` calls X. Only colours that are on `board` count."""
    if ours == theirs:
        return False
    present = [player for player in Player if board.count(player)]
    if not present or any(ours.of(one).name == theirs.of(one).name for one in present):
        return False
    if any(ours.of(one).name == theirs.of(one.opponent).name for one in present):
        return True
    if len(present) == 2:
        # The direction from one colour to the other outlasts a change of light.
        before, now = (np.subtract(pair.x.bgr, pair.o.bgr) for pair in (ours, theirs))
        return bool(before @ now < 0)
    player = present[0]
    known = ours.of(player).bgr
    return math.dist(known, theirs.of(player.opponent).bgr) < math.dist(
        known, theirs.of(player).bgr
    )


def differ(evidence: Evidence, leanings: tuple[Array, ...]) -> bool | None:
    """Whether the reader calls O the discs that we know as X, by the first leaning that tells."""
    sides = np.sign(evidence.x_odds) * ((evidence.hidden < 0.5) & (evidence.disc_odds > 0))
    for leaning in leanings:
        agreement = ((leaning[X] - leaning[O]) * sides).sum()
        if abs(agreement) > 2:
            return bool(agreement < 0)
    return None


def player_called(name: str | None, colours: Colours) -> Player | None:
    """The player meant by `X`, `O` or a colour's name."""
    wanted = (name or "").strip().lower()
    meanings = ((one, (one.lower(), colours.of(one).name.lower())) for one in Player)
    return next((one for one, words in meanings if wanted in words), None)
