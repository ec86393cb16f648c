import numpy as np
import pytest

from fourseer.game.board import Player
from fourseer.vision.colours import name_colours
from fourseer.vision.palette import letter

BLUE_FRAME, YELLOW_FRAME = np.array([170, 70, 20]), np.array([30, 200, 230])
RED, YELLOW, BLACK, WHITE = (40, 35, 200), (40, 190, 225), (28, 25, 25), (230, 232, 235)


def named(*tints, white=240, frame=BLUE_FRAME):
    colours, first = name_colours([np.array(tint) for tint in tints], white, frame)
    return colours.x.name, colours.o.name, first


@pytest.mark.parametrize(
    ("x", "o", "names"),
    [
        (RED, YELLOW, ("red", "yellow")),
        (RED, BLACK, ("red", "black")),
        (BLACK, WHITE, ("black", "white")),
        ((60, 140, 30), (30, 140, 245), ("green", "orange")),
        ((190, 90, 20), YELLOW, ("blue", "yellow")),
        ((20, 45, 215), (15, 135, 235), ("red", "yellow")),  # under a warm lamp
    ],
)
def test_x_is_red_or_else_the_darker_colour(x, o, names):
    assert named(x, o) == (*names, Player.X)
    assert named(o, x) == (*names, Player.O)


def test_a_dim_room_does_not_change_the_names():
    assert named((10, 9, 50), (10, 48, 56), white=60) == ("red", "yellow", Player.X)


def test_the_colour_not_yet_played_is_that_editions_partner():
    assert named(RED) == ("red", "yellow", Player.X)
    assert named(YELLOW) == ("red", "yellow", Player.O)
    assert named(RED, frame=YELLOW_FRAME) == ("red", "black", Player.X)


def test_names_improve_with_more_discs_and_x_stays_x():
    def lettered(sides, second, known):
        sides = np.array(sides)
        tints = np.where(sides[:, None] > 0, second, (170, 90, 20))
        return letter(sides, np.outer(sides, (0, 0, 0.8)), tints, 240, BLUE_FRAME, known)

    pale = lettered([1, -1], WHITE, None)
    assert (pale.colours.names, pale.x_side) == ({"X": "blue", "O": "white"}, -1)
    assert lettered([1, -1], RED, pale.palette).colours == pale.colours
    later = lettered([1, 1, -1, -1], RED, pale.palette)
    assert (later.colours.names, later.x_side) == ({"X": "blue", "O": "red"}, -1)
