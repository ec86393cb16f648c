"""Turns a stream of readings into settled positions.

`filter` decides which board is there, from the scores that `likelihood` gives each frame.
`certainty` says how likely that board is to be right; until it is likely enough, it is a `guess`.
`game_keeper` makes a game of the sure boards, and `tracker` joins them all.
"""

from fourseer.vision.tracking.tracker import Tracker

__all__ = ["Tracker"]
