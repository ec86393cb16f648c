from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.vision.discs.decode import Classification
from fourseer.vision.discs.evidence import Evidence
from fourseer.vision.discs.gravity import settled_odds
from fourseer.vision.discs.groups import side_odds
from fourseer.vision.reading import sides_of
from tests.app.table import board_of


@given(st.lists(st.floats(-8, 8), min_size=1, max_size=6))
def test_a_holes_odds_are_those_of_the_best_fills_that_gravity_allows(odds):
    fills = np.array(
        [fill for fill in product((0, 1), repeat=len(odds)) if list(fill) == sorted(fill)]
    )
    scores = fills @ odds
    wanted = [scores[filled == 1].max() - scores[filled == 0].max() for filled in fills.T]
    assert settled_odds(np.array(odds)[:, None])[:, 0] == pytest.approx(wanted, abs=1e-9)


def verdict(moves, odds=(), hidden=()):
    sides = sides_of(board_of(moves))
    disc_odds, hidden_odds = np.where(sides, 11.0, -11.0), np.full(sides.shape, -11.0)
    for cell, value in dict(odds).items():
        disc_odds[cell] = value
    for cell in hidden:
        hidden_odds[cell] = 8
    flat = np.random.default_rng(0).integers(0, 256, (104, 120, 3), np.uint8)
    turns = np.log([0.9997, 1e-4, 1e-4, 1e-4])
    colours = np.where(sides < 0, -9.0, 9.0)
    return Classification.of(Evidence(flat, disc_odds, colours, hidden_odds, None, turns, -11.0))


def test_the_turns_tip_a_doubtful_hole_and_never_a_clear_one():
    assert verdict("445", {(5, 0): 0.8}).decoded.sides[5, 0] == 0  # a third red disc in a row
    assert verdict("44", {(5, 0): 0.8}).decoded.sides[5, 0] == 1
    assert verdict("445", {(5, 0): 0.8}, hidden=[(5, 0)]).decoded.sides[5, 0] == 1
    assert verdict("445", {(5, 0): 5}).decoded.sides[5, 0] == 1


def test_confidence_falls_with_each_kind_of_doubt():
    assert verdict("4453").confidence > 0.95
    assert verdict("4453", {(5, 0): -0.3}).confidence < 0.8
    assert verdict("4453", {(0, 0): 10}).confidence < 0.8  # it floats


def groups_of(*looks):
    points = np.array([[[x, y] for x, y in looks]], float)
    return side_odds(points, np.ones(points.shape[:2]), 9.0)[0]


def test_discs_fall_into_two_colours_or_one():
    odds = groups_of((0, 0), (5, 0), (0.3, 0), (5, 0.2), (0, 0.1))
    assert (np.sign(odds) * np.sign(odds[0])).tolist() == [1, -1, 1, -1, 1]
    assert np.abs(odds).min() > 5
    assert groups_of((0, 0), (0.5, 0), (0, 0.4)).min() > 5
    assert groups_of((0, 0)).min() > 5


def test_a_disc_of_a_third_look_is_doubted_and_does_not_take_a_group():
    odds = groups_of(*[(0, 0)] * 5, *[(5, 0)] * 5, (2.5, 5))
    assert odds[0] * odds[5] < 0 and abs(odds[-1]) < 1
