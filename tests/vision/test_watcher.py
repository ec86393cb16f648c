import os
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

import fourseer
from fourseer.calibration.profile_file import load_profile, save_profile
from fourseer.core.frame import Frame
from fourseer.game.board import Board
from fourseer.session.events import BoardLost
from fourseer.vision.reader import Reader
from tests.app.table import board_of, photo, stage
from tests.vision.tracking.viewing import Viewing
from training.scenes import render

SAMPLE_PROFILE = Path(__file__).parents[1] / "calibration" / "samples" / "profile-v2.json"


def film(*scenes, fps=5):
    """Each scene is a picture's maker, and its seconds."""
    images = [make() for make, seconds in scenes for _ in range(round(seconds * fps))]
    return [Frame(image, index, index / fps) for index, image in enumerate(images)]


def small(game):
    return cv2.resize(photo(game), (320, 240), interpolation=cv2.INTER_AREA)


def test_a_still_board_is_not_read_again_and_a_new_disc_is_noticed_in_the_very_next_frame():
    watcher, games, readings = fourseer.Watcher(), ["44", "44", "44", "445", "445"], []
    for index, game in enumerate(games):
        watcher.see(photo(game), index / 100)
        readings.append(watcher.reading)
    assert [one.board for one in readings] == [board_of(game) for game in games]
    assert len({id(one.evidence) for one in readings}) == 2


def test_a_lost_board_is_found_again():
    watcher, wall, boards = fourseer.Watcher(), np.full_like(photo(""), 90), []
    for index, image in enumerate([photo(""), wall, wall, photo("")]):
        watcher.see(image, index / 5)
        boards.append(watcher.reading.board)
    assert boards == [Board.empty(), None, None, Board.empty()]


@pytest.mark.parametrize("other", ["", "7711"])
def test_it_keeps_to_its_board_while_that_is_covered(other):
    def both(game):
        ours = np.full_like(small(""), 90) if game is None else small(game)
        theirs = cv2.resize(small(other), (256, 192))
        return lambda: np.hstack(
            [ours, cv2.copyMakeBorder(theirs, 24, 24, 0, 0, cv2.BORDER_REPLICATE)]
        )

    seen = Viewing(film((both("44"), 1), (both(None), 3), (both("445"), 2)))
    assert seen.moves == ["44", "445"]
    assert "another board" in seen.of(BoardLost)[0].reason


def test_a_board_that_is_carried_elsewhere_is_still_ours():
    wall = np.full_like(small(""), 90)
    here, there = (
        (lambda: np.hstack([small("443"), wall])),
        (lambda: np.hstack([wall, small("4435")])),
    )
    assert Viewing(film((here, 1), (there, 2))).boards == [board_of("443"), board_of("4435")]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_camera_any_way_up_follows_a_game_from_its_empty_board(quarters):
    def turned(game):
        return lambda: np.ascontiguousarray(np.rot90(small(game), quarters))

    seen = Viewing(film(*[(turned("4453"[:count]), 2.4) for count in range(5)]))
    assert seen.boards[-1] == board_of("4453") and seen.watcher.reading.turned == 90 * quarters
    assert all(one.position for one in seen.positions)


def test_stills_of_different_sets_each_get_their_own_colours():
    scene = stage().scene
    other = replace(
        scene.board_set, frame=(0.3, 0.5, 0.7), discs=((0.7, 0.3, 0.1), (0.1, 0.5, 0.95))
    )
    images = photo("4453"), render(replace(scene, board_set=other), board_of("1122")).image
    positions = Viewing([Frame(image) for image in images]).positions
    assert [one.colours.x.name for one in positions] == ["red", "blue"]
    assert positions[-1].board == board_of("1122")


def readings_made(watcher, image, start, seconds):
    """How many of the frames, at ten a second, were not answered with the reading before."""
    evidence = [watcher.reading and watcher.reading.evidence]
    for tenth in range(10 * start, 10 * (start + seconds)):
        watcher.see(image, tenth / 10)
        evidence.append(watcher.reading.evidence)
    return sum(one is not before for before, one in pairwise(evidence))


def test_an_idle_board_is_seldom_read_but_even_a_faint_change_is_read():
    watcher, image = fourseer.Watcher(), small("44")
    assert readings_made(watcher, image, 0, 25) == 3
    fainter = cv2.circle(np.zeros_like(image), watcher.centres[5, 0].astype(int), 9, (6,) * 3, -1)
    before = watcher.reading.evidence
    watcher.see(cv2.subtract(image, fainter), 25)
    assert watcher.reading.evidence is not before
    watcher.see(small("445"), 26)
    assert watcher.reading.board == board_of("445")


def test_an_idle_scene_with_no_board_is_seldom_searched_until_one_appears(monkeypatch):
    watcher, wall, searched, search = (
        fourseer.Watcher(),
        np.full_like(small(""), 90),
        [],
        Reader.search,
    )
    monkeypatch.setattr(Reader, "search", lambda *given: searched.append(given) or search(*given))
    readings_made(watcher, wall, 0, 4)
    searched.clear()
    readings_made(watcher, wall, 4, 10)
    assert len(searched) == 1
    watcher.see(small("44"), 14)
    assert watcher.reading.board == board_of("44")


def test_following_a_game_with_a_profile_or_without_loads_no_learning_library(
    tmp_path, hasty_learning
):
    save_profile(tmp_path / "set.json", load_profile(SAMPLE_PROFILE))
    cv2.imwrite(str(tmp_path / "board.png"), small("4453"))
    script = """
import sys, fourseer
for profile in (None, "set.json"):
    watcher = fourseer.Watcher(profile=profile)
    assert [event for tenth in range(9) for event in watcher.see("board.png", tenth / 10)]
print(sorted({"scipy", "sklearn"} & set(sys.modules)))
"""
    environment = {**os.environ, "PYTHONPATH": str(Path(fourseer.__file__).parents[1])}
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True) == "[]\n"
