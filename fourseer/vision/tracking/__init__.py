"""Turns a stream of readings into settled boards.

`filter` decides which board is there, from the scores that `likelihood` gives each frame.
`certainty` says how likely that board is to be right, and `tracker` joins the two.
"""

from fourseer.vision.tracking.sight import Doubt, Sight
from fourseer.vision.tracking.tracker import Tracker

__all__ = ["Doubt", "Sight", "Tracker"]
