"""Each thing that goes wrong at a table, from rendered pixels through the real reader."""

from dataclasses import replace

import numpy as np
import pytest

from fourseer.game.board import Player
from fourseer.session.events import Warned
from fourseer.synthetic.film import DEMO_SCENE, Film
from tests.vision.tracking.table import board
from tests.vision.tracking.viewing import Viewing, overlay_changes
from training.disturbances import DisturbedScript
from training.games import Disturbance, score_game, stage_game

CLASSIC = replace(
    DEMO_SCENE,
    camera=replace(DEMO_SCENE.camera, size=(320, 240), pitch=24.0, shift=(4.0, 8.0)),
    room=replace(DEMO_SCENE.room, centre=(160.0, 128.0), pitch=24.0, clutter=0.3),
)
OLDER_EDITION = replace(
    CLASSIC,
    board_set=replace(
        CLASSIC.board_set, frame=(0.1, 0.75, 0.92), discs=((0.13, 0.11, 0.8), (0.1, 0.09, 0.09))
    ),
    camera=replace(CLASSIC.camera, yaw=-10.0),
)


def watch(script, fps=4):
    return Viewing(Film.of(script, fps))


@pytest.mark.parametrize("disturbance", Disturbance)
def test_the_moves_survive(disturbance):
    seed = list(Disturbance).index(disturbance)
    game = stage_game((CLASSIC, OLDER_EDITION)[seed % 2], seed, [disturbance])
    seen = watch(game.script)
    marks = score_game(game, seen.positions)
    assert (marks.exact, marks.ends_right, marks.false) == (True, True, ())
    assert len(seen.of(Warned)) == (disturbance is Disturbance.OUT_OF_TURN)


def test_a_move_taken_back_is_replaced():
    script = DisturbedScript(CLASSIC, 0, board("445"))
    script.wait(1)
    script.move(2, Player.O)
    script.wait(1)
    script.take_back(2)
    script.wait(1.5)
    script.move(5)
    script.wait(1)
    assert watch(script).boards == [board(moves) for moves in ("445", "4453", "445", "4456")]


def test_a_disc_caught_in_mid_fall_is_not_a_move():
    script = DisturbedScript(CLASSIC, 0, board("44"))
    script.wait(1)
    script.drop(0)
    script.wait(1)
    film = Film.of(script, 30)
    assert sum(bool(moment.loose) for moment in film.moments) > 5
    assert Viewing(film).boards == [board("44"), board("441")]


def test_three_and_thirty_frames_a_second_give_the_same_moves():
    script = DisturbedScript(CLASSIC, 3)
    script.wait(1)
    script.move(3)
    script.wait(0.7)
    script.drop(2)
    script.wait(0.08)  # so that the two land 0.3 s apart
    script.drop(4)
    script.wait(1.3)
    assert [watch(script, fps).moves[-1] for fps in (3, 30)] == ["435", "435"]


def test_a_still_scene_gives_a_still_overlay():
    script = DisturbedScript(
        replace(CLASSIC, sensor=replace(CLASSIC.sensor, noise=4.0)), 0, board("4453")
    )
    script.wait(4)
    frames = list(Film.of(script, 10))
    assert not np.array_equal(frames[-1].image, frames[-2].image)
    assert overlay_changes(frames, after=1.0) == 0


def test_marking_checks_the_moves_after_a_late_start():
    game = stage_game(CLASSIC, 0, [Disturbance.JOIN])
    *earlier, last = watch(game.script).positions
    assert score_game(game, [*earlier, last]).exact
    forgetful = replace(last.games[-1], standing=last.games[-1].standing[-1:])
    assert not score_game(game, [*earlier, replace(last, games=(forgetful,))]).exact


def test_marking_catches_a_wrong_report():
    game = stage_game(CLASSIC, 0, [])
    right = watch(game.script).positions
    assert not score_game(game, right[:-1]).ends_right
    assert len(score_game(game, [*right, right[-1]]).false) == 1
    last = right[-1]
    unordered = replace(last, position=replace(last.position, moves=None))
    assert not score_game(game, [*right[:-1], unordered]).exact
