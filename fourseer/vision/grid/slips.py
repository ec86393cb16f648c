"""Tell a board that has jumped by whole cells from one whose end is merely covered.

The lattice looks the same after such a jump, so only the board's ends and its discs can tell.
"""

import numpy as np

from fourseer.vision.geometry import Array

_ALIKE, _CLEARLY = 0.2, 0.1  # differences of log colour
_DECISIVE = 4  # pixels


def has_slipped(before: Array, now: Array, seen: Array, holes: Array) -> bool:
    """Whether the board may have jumped, which it has not if every end still shows holes.

    `before` and `now` are flattened views, 4 pixels a cell, of the board and one more cell all
    round; `before` shows it whole. `seen` and `holes` say which of those cells are in the picture,
    and which show a hole now.
    """
    for axis in (0, 1):
        for way in (1, -1):
            arrays = (array.swapaxes(0, axis)[:, ::way] for array in (before, now, seen, holes))
            if _may_have_moved_right(*arrays):
                return True
    return False


def shows_every_end(holes: Array) -> bool:
    board = holes[1:-1, 1:-1]
    return all(_is_in_view(line) for line in (board[0], board[-1], board[:, 0], board[:, -1]))


def _is_in_view(line: Array) -> bool:
    return 2 * int(np.count_nonzero(line)) >= len(line)


def _may_have_moved_right(before: Array, now: Array, seen: Array, holes: Array) -> bool:
    if _is_in_view(holes[1:-1, 1]):
        return False
    before, now = (np.log(view[4:-4] + np.float32(12)) for view in (before, now))
    visible, uncovered = (
        cells[1:-1].repeat(4, axis=0).repeat(4, axis=1) for cells in (seen, holes)
    )
    # The room behind stays put whatever the board does, so the holes count only as a last resort.
    solid = np.tile(np.outer([1, 0, 0, 1], [1, 0, 0, 1]).astype(bool), seen[1:-1].shape)
    solid[:, -4:] = True
    frame = solid & uncovered
    unmoved = _mismatch(before, now, frame)
    for step in (4, 8):
        still = unmoved[:, step:]
        moved = _mismatch(before[:, :-step], now[:, step:], frame[:, step:])
        known = visible[:, step:] & visible[:, :-step]
        staying = known & (still < _ALIKE) & (moved > still + _CLEARLY)
        moving = known & (moved < _ALIKE) & (still > moved + _CLEARLY)
        lead = int(staying[solid[:, step:]].sum() - moving[solid[:, step:]].sum())
        odds_needed = 1 if lead >= _DECISIVE else 3
        if lead <= -_DECISIVE or staying.sum() <= odds_needed * moving.sum() + _DECISIVE:
            return True
    return False


def _mismatch(before: Array, now: Array, frame: Array) -> Array:
    """How unlike each pixel is, allowing for the change of light on the `frame` pixels."""
    change = now - before
    if frame.any():
        change -= np.sort(change[frame], axis=0)[np.count_nonzero(frame) // 2]
    return np.abs(change).max(axis=2)
