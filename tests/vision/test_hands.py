"""`hands_clear`, through the frames that a program gives a Watcher."""

from dataclasses import replace
from itertools import count

import cv2
import numpy as np

import fourseer
from fourseer.game.board import STANDARD, Board, Player
from fourseer.hardware.sources import open_files
from fourseer.synthetic.obstacles import Hand
from fourseer.synthetic.render import Stage
from fourseer.synthetic.sensor import record
from fourseer.synthetic.simulation import pictures_for

EMPTY = Board.empty()


def watching():
    """A function that shows a picture for some seconds, and gives each tenth's verdict."""
    watcher, ticks = fourseer.Watcher(), count()

    def show(image, seconds):
        frame, verdicts = record(image, pictures().stage.scene.sensor, next(ticks)), []
        for _ in range(round(seconds * 10)):
            watcher.see(frame, next(ticks) / 10)
            verdicts.append(watcher.hands_clear)
        return verdicts

    assert not watcher.hands_clear
    return show


def pictures():
    return pictures_for(STANDARD)


def test_a_hand_at_the_slots_counts_while_it_is_there_and_for_a_moment():
    show, calm = watching(), pictures().of(EMPTY)
    assert show(calm, 1)[-1]
    assert not any(show(pictures().with_hand(EMPTY, Player.X, 0, 0), 2))
    after = show(calm, 0.6)
    assert not after[0] and after[-1]
    assert all(show(cv2.convertScaleAbs(calm, alpha=0.75), 0.5))  # the light changes
    assert not any(show(np.zeros_like(calm), 0.3))


def test_a_rail_never_counts_and_an_arm_only_until_it_is_parked():
    def with_bar(image, *corners):
        ends = pictures().stage.grid.project(corners).round().astype(int).tolist()
        return cv2.rectangle(image.copy(), *ends, (200, 200, 200), -1)

    show, rail = watching(), with_bar(pictures().of(EMPTY), (-1, -1.2), (7, -1))
    assert show(rail, 0.6)[-1]
    parked = show(with_bar(rail, (2, -3), (3, -0.8)), 4)
    assert not parked[0] and parked[-1]


def test_a_hand_in_front_counts_however_long_it_stays():
    show = watching()
    assert show(pictures().of(EMPTY), 0.6)[-1]
    assert not any(show(pictures().stage.picture(EMPTY, hands=[Hand((2, 3), 20)]).image, 5))


def test_a_person_who_sways_behind_the_board_does_not_count():
    def swayed(across):
        scene = pictures().stage.scene
        room = replace(scene.room, shirt=(0.7, 0.7, 0.9), sway=(across, 0))
        return Stage(replace(scene, room=room)).picture(EMPTY).image

    show = watching()
    assert show(swayed(0), 0.6)[-1]
    assert all(show(swayed(0.3), 0.5))


def test_real_fingers_at_the_slots(shared):
    at_the_slots = [(90, 118), (170, 188), (262, 280), (330, 354), (404, 424), (464, 484)]
    watcher, verdicts = fourseer.Watcher(), []
    with open_files(shared / "footage" / "out-of-turn.mp4") as video:
        for frame in video:
            watcher.see(frame.image, frame.time)
            verdicts.append(watcher.hands_clear)
    for (came, left), (back, _) in zip(at_the_slots, [*at_the_slots[1:], (543, 0)], strict=True):
        assert not any(verdicts[came : left + 1])
        assert all(verdicts[left + 16 : back - 4])
