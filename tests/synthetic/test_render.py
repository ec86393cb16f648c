from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.game.board import Board, Player, Rules
from fourseer.synthetic.obstacles import Cover, Glare, Hand
from fourseer.synthetic.render import Stage
from training.scenes import random_board, random_scene, render


def changed_holes(stage, board):
    before, after = (stage.picture(b).image.astype(int) for b in (Board.empty(board.rules), board))
    y, x = np.nonzero(np.abs(after - before).max(axis=-1) > 12)
    return {(row, column) for column, row in stage.grid.locate(np.column_stack([x, y])).round()}


def test_a_seed_gives_one_picture():
    board = random_board(np.random.default_rng(1))
    one, again, other = (render(random_scene(seed, size=(160, 120)), board) for seed in (1, 1, 2))
    assert (one.image == again.image).all()
    assert (one.image != other.image).any()


@pytest.mark.parametrize("rules", [Rules(), Rules(5, 4), Rules(9, 7)])
def test_a_disc_shows_in_its_hole_of_the_true_grid_and_nowhere_else(rules):
    scene = random_scene(3, rules, (320, 260), hardness=0.3)
    stage = Stage(replace(scene, board_set=replace(scene.board_set, opacity=1.0)))
    board = Board.empty(rules).with_cell((rules.rows - 1, 1), Player.X)
    assert changed_holes(stage, board) == {(rules.rows - 1, 1)}


def test_hands_and_strong_glare_mark_the_holes_that_they_hide():
    stage = Stage(random_scene(3, size=(320, 260), hardness=0.3))
    assert not stage.picture(Board.empty()).hidden.any()
    glared = stage.picture(Board.empty(), glares=[Glare((0, 0), 1.0, 3.0)]).hidden
    assert not glared[3:].any()
    assert stage.picture(Board.empty(), hands=[Hand((3, 3), 90, 1.5)]).hidden.sum() >= 2


@given(st.integers(0, 10**6), st.floats(0, 1))
def test_the_whole_grid_is_in_view(seed, hardness):
    centres = random_scene(seed, hardness=hardness).grid.centres
    assert (centres >= 0).all() and (centres < (640, 480)).all()


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 12))
def test_fills_obey_gravity(seed, columns, rows):
    board = random_board(np.random.default_rng(seed), Rules(columns, rows))
    assert all("." not in "".join(column).lstrip(".") for column in zip(*board.rows, strict=True))


def test_a_cover_marks_the_hole_that_it_hides():
    stage = Stage(random_scene(3, size=(320, 260), hardness=0.3))
    assert np.argwhere(stage.picture(Board.empty(), covers=[Cover((2, 4))]).hidden).tolist() == [
        [4, 2]
    ]


def test_a_ball_seen_from_the_side_is_partly_behind_the_holes_wall():
    scene = random_scene(3, size=(320, 260), hardness=0)
    balls = replace(scene.board_set, balls=True, plate=0.25, slot=0.9, opacity=1.0, tray=False)
    close = replace(scene.camera, distance=5, yaw=0, tilt=0, roll=0, shift=(0, 0))
    stage = Stage(replace(scene, board_set=balls, camera=close))
    empty = stage.picture(Board.empty()).image.astype(int)

    def middle_of(column):
        ball = stage.picture(Board.empty().with_cell((3, column), Player.O)).image
        y, x = np.nonzero(np.abs(ball - empty).max(axis=-1) > 12)
        return stage.grid.locate([x.mean(), y.mean()])[0] - column

    assert middle_of(0) > 0.04 and middle_of(6) < -0.04 and abs(middle_of(3)) < 0.04
