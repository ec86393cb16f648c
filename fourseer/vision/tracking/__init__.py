"""Turns a stream of readings into settled positions."""

from fourseer.vision.tracking.tracker import Tracker

__all__ = ["Tracker"]
