"""Turns a stream of readings into settled positions.

`filter` decides which board is there, from the scores that `likelihood` gives each frame.
`game_keeper` makes a game of those boards, and `tracker` joins the two.
"""

from fourseer.vision.tracking.tracker import Tracker

__all__ = ["Tracker"]
