"""Frames through the real reader and tracker."""

from dataclasses import replace

import numpy as np

from fourseer.assistant.overlay import Overlay
from fourseer.assistant.session import Session
from fourseer.assistant.setup import Setup
from fourseer.vision.reader import Reader
from tests.vision.tracking.table import Reports


class Viewing(Reports):
    def __init__(self, frames, tracker=None):
        super().__init__(tracker)
        reader = Reader()
        for frame in frames:
            self.events += self.tracker.update(reader.follow(frame))


def overlay_changes(frames, after):
    """How often what is drawn over the picture changes, from `after` seconds on."""
    session, overlay, last, changes = Session(Setup()), Overlay(), None, 0
    for frame in frames:
        session.see(frame)
        drawn = overlay.draw(replace(session.view(), image=np.zeros_like(frame.image)))
        changes += frame.time >= after and not np.array_equal(drawn, last)
        last = drawn
    assert session.tracker.settled and last.any()
    return changes
