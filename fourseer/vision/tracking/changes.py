"""Why holes stop looking as they did: a move, a new backdrop, a board emptied or turned round."""

import numpy as np

from fourseer.vision.geometry import Array
from fourseer.vision.tracking.looks import FARTHEST, NEAREST, NEUTRAL, distance
from fourseer.vision.tracking.scores import EMPTY, beside, landing_holes, marked

FEW = 3  # holes that play can change at once
_SLIGHT = 0.25  # of the greatest change
_TWIN = 0.25  # between the looks of two discs of a colour, at most
_RIVAL = 0.5  # of a hole's change, from which another's counts against a move there

# In log odds.
_LONE = 4.0  # for a disc where the next could land, if little else has changed
_UNMET = 3.0  # more for a marked change, while a colour has no example to vouch for it
_SUSPECT = -2.0  # the least for such a disc, so that the turns can still tell
_LIKELY = 2.0  # the least if the hole has changed markedly, into the twin of a known disc
_CROWD = 10.0  # against strange discs in many holes at once, which are a shirt or a lamp
_CLEAR = 6.0  # the most that one hole says about the whole board
_BETTER = 1.5  # by which another board must fit each hole in which it differs, on average

# In seconds.
_RESTLESS = 0.3  # of stirring, in a hole and those beside it
_GLIMPSE = 0.1  # the most that a falling disc stirs a hole, whatever the frame rate
_FORGOTTEN = 4.0


class Restlessness:
    """Where something has lately been moving behind the board. A disc lands and lies still."""

    def __init__(self, rows: int, columns: int) -> None:
        self._seconds = np.zeros((rows, columns))

    def note(self, stirring: Array, seconds: float) -> None:
        """`stirring` marks the empty holes that are changing."""
        if stirring.mean() < 0.4:  # or else it is the light or the view that changes
            self._seconds += stirring * min(seconds, _GLIMPSE)

    def fade(self, seconds: float) -> None:
        self._seconds *= np.exp(-seconds / _FORGOTTEN)

    @property
    def near(self) -> Array:
        total = self._seconds.copy()
        total[:, 1:] += self._seconds[:, :-1]
        total[:, :-1] += self._seconds[:, 1:]
        return total > _RESTLESS


def expected_board(settled: Array, scores: Array, visible: Array) -> Array:
    """`settled`, unless the board has been emptied or turned round."""
    best, most = settled, 0.0
    for other, fewest in ((np.zeros_like(settled), FEW), (settled[:, ::-1], 2)):
        differing = other != settled
        gains = np.clip(marked(scores, other) - marked(scores, settled), -_CLEAR, _CLEAR)
        gains, count = gains[differing & visible], np.count_nonzero(differing)
        if count >= fewest and gains.sum() > max(_BETTER * count, most):
            best, most = other, gains.sum()
    return best


def notable(change: Array, unrest: float) -> Array:
    """The holes that have changed, leaving out a tremor or a shadow beside a far greater change."""
    return change > max(unrest, _SLIGHT * change.max())


def lone_changes(settled: Array, change: Array, read: Array) -> Array:
    """The holes where a disc can land and that have changed, if little else has as much."""
    landing, lone = landing_holes(settled), np.zeros(settled.shape, bool)
    on_top = np.zeros(settled.shape, bool)
    on_top[:-1] = landing[1:] & (read.argmax(axis=0)[:-1] != EMPTY)  # may be the next move
    few = np.clip(np.count_nonzero(settled == EMPTY) // 6, 1, FEW)  # a full board shows less room
    for cell in zip(*np.nonzero(landing & (change > 0)), strict=True):
        rivals = change > _RIVAL * change[cell]
        lone[cell] = rivals.sum() <= few and not beside(rivals & ~landing & ~on_top)[cell]
    return lone


def for_a_move(scores: Array, lone: Array, change: Array, gaps: Array | None) -> Array:
    """With `gaps` to known discs of both colours, a change that is like neither earns nothing."""
    lead = scores[1:].max(axis=0) - scores[EMPTY]
    marked_change = change > NEUTRAL
    if gaps is None:
        return lone * np.maximum(_LONE + _UNMET * marked_change, _SUSPECT - lead)
    nearest = gaps[1:].min(axis=0)
    twin = marked_change & (nearest < np.minimum(gaps[EMPTY], _TWIN))
    alike = np.minimum((FARTHEST - nearest) / NEUTRAL, 1)
    return lone * alike * np.maximum(_LONE, np.where(twin, _LIKELY, _SUSPECT) - lead)


def is_backdrop(settled: Array, altered: Array, read: Array, colours_known: bool) -> bool:
    """Whether more holes have filled at once than play explains, while no disc has left."""
    was_empty, verdicts = altered & (settled == EMPTY), read.argmax(axis=0)
    claimed = np.bincount(verdicts[was_empty], minlength=3)[1:]
    discs_left = (verdicts[altered & ~was_empty] == EMPTY).any()
    aloft = np.count_nonzero(was_empty & ~landing_holes(settled))
    one_colour = claimed.min() <= 0.15 * claimed.sum()
    return bool(aloft >= FEW and not discs_left and (one_colour or colours_known))


def against_backdrop(look: Array, filled: Array, aloft: Array, gaps: Array) -> Array:
    """For each colour, by how much more the `filled` holes are like those `aloft` than like the
    set's own discs.
    """
    between = distance(look[filled][:, None], look[aloft])
    nearest = np.where(np.eye(filled.sum(), dtype=bool)[:, aloft[filled]], np.inf, between).min(
        axis=1
    )
    against = np.zeros(gaps[1:].shape)
    lean = (gaps[1:, filled] - np.maximum(nearest, NEAREST)) / NEUTRAL
    against[:, filled] = -_CROWD * np.clip(lean + 0.2, 0, 1)
    return against
