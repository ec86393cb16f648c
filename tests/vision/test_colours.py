import numpy as np
import pytest

from fourseer.game.board import Player
from fourseer.vision.colours import name_colours

BLUE_FRAME, YELLOW_FRAME = np.array([170, 70, 20]), np.array([30, 200, 230])
RED, YELLOW, BLACK, WHITE = (40, 35, 200), (40, 190, 225), (28, 25, 25), (230, 232, 235)


def flat_of(frame):
    flat = np.full((104, 120, 3), frame, np.uint8)
    flat[8:16, 8:16] = 128
    return flat


def named(*paints, frame=BLUE_FRAME):
    colours, first = name_colours([np.divide(paint, 255) for paint in paints], flat_of(frame))
    return colours.x.name, colours.o.name, first


@pytest.mark.parametrize(
    ("x", "o", "names"),
    [
        (RED, YELLOW, ("red", "yellow")),
        (RED, BLACK, ("red", "black")),
        (BLACK, WHITE, ("black", "white")),
        ((60, 140, 30), (30, 140, 245), ("green", "orange")),
        ((190, 90, 20), YELLOW, ("blue", "yellow")),
        ((20, 45, 215), (15, 160, 235), ("red", "yellow")),  # nearly orange
    ],
)
def test_x_is_red_or_else_the_darker_colour(x, o, names):
    assert named(x, o) == (*names, Player.X)
    assert named(o, x) == (*names, Player.O)


def test_the_colour_not_yet_played_is_that_editions_partner():
    assert named(RED) == ("red", "yellow", Player.X)
    assert named(YELLOW) == ("red", "yellow", Player.O)
    assert named(RED, frame=YELLOW_FRAME) == ("red", "black", Player.X)


def test_a_name_that_is_in_use_is_kept():
    colours, first = name_colours(
        [np.divide(WHITE, 255), np.divide(RED, 255)], flat_of(BLUE_FRAME), "yellow"
    )
    assert (colours.names, first) == ({"X": "red", "O": "yellow"}, Player.O)


def test_a_grey_picture_has_a_dark_colour_and_a_light_one():
    grey = np.full((104, 120, 3), 90, np.uint8)
    colours, first = name_colours([np.divide(YELLOW, 255), np.divide(RED, 255)], grey)
    assert (colours.names, first) == ({"X": "black", "O": "white"}, Player.O)
