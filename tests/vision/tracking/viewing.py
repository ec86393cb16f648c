"""Frames through the public watcher."""

from dataclasses import replace

import numpy as np

import fourseer
from fourseer.app.overlay import Overlay
from fourseer.session.session import Session
from fourseer.session.setup import Setup
from tests.vision.tracking.table import Reports


class Viewing(Reports):
    def __init__(self, frames, watcher=None):
        self.watcher = watcher or fourseer.Watcher()
        super().__init__(self.watcher.keeper)
        for frame in frames:
            self.events += self.watcher.see(frame.image, frame.time)


def overlay_changes(frames, after):
    """How often what is drawn over the picture changes, from `after` seconds on."""
    session, overlay, last, changes = Session(Setup()), Overlay(), None, 0
    for frame in frames:
        session.see(frame)
        drawn = overlay.draw(replace(session.view(), image=np.zeros_like(frame.image)))
        changes += frame.time >= after and not np.array_equal(drawn, last)
        last = drawn
    assert session.keeper.settled and last.any()
    return changes
