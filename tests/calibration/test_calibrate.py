import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from fourseer.calibration.beliefs import first_beliefs
from fourseer.vision.discs.model import load_model
from fourseer.vision.discs.samples import Sampler, Samples

from fourseer.calibration.calibrate import calibrate
from fourseer.calibration.profile_file import load_profile, save_profile
from fourseer.calibration.views import MOST_VIEWS, Hints, spread_of, view_all
from fourseer.core.errors import FourseerError, InputError
from fourseer.core.frame import Frame
from fourseer.game.board import STANDARD
from fourseer.synthetic.render import render
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Status
from tests.assistant.table import board_of, photo, stage
from tests.calibration.odd_sets import halves, pictures, plain, same_discs, scene_of

SAMPLE = Path(__file__).with_name("samples") / "profile-v1.json"


def shots_of(images):
    return spread_of(Frame(image, index) for index, image in enumerate(images))


def sideways(image):
    return cv2.rotate(image, cv2.ROTATE_90_COUNTERCLOCKWISE)


def read(profile, image):
    reader = Reader(profile=profile)
    return reader.read(reader.upright(Frame(image)))


def beliefs_about(images, grid, marks=None):
    samples = Samples.joined([Sampler(grid).take(image) for image in images])
    marks = np.full((len(images), 6, 7), "?") if marks is None else marks
    return first_beliefs(samples, load_model(), marks)[0]


def occupancy(board):
    return np.array([[mark != "." for mark in row] for row in board.rows])


@pytest.fixture(scope="module")
def stickers():
    """From a camera on its side, and mid-game pictures only."""
    images = [sideways(image) for _, image in pictures(scene_of(1), halves, 10)]
    return calibrate(shots_of(images), scenes=50)


def test_discs_that_the_shipped_model_misreads_are_learned(stickers):
    unseen = pictures(scene_of(1), halves, 6, seed=1)
    assert sum(same_discs(b, Reader().read(Frame(image)).board) for b, image in unseen) <= 3
    assert stickers.good and stickers.profile.orientation.rotate == 90
    for board, image in unseen:
        reading = read(stickers.profile, sideways(image))
        assert same_discs(board, reading.board) and reading.status is Status.OK


def test_a_profile_survives_other_views_rooms_and_lamps(stickers):
    moved = [pictures(scene_of(1, view), halves, 1, view)[0] for view in range(1, 9)]
    readings = [(board, read(stickers.profile, sideways(image))) for board, image in moved]
    assert sum(same_discs(board, r.board) and not r.warnings for board, r in readings) >= 7


def test_a_profile_of_another_set_is_reported_and_not_obeyed(stickers):
    scene = stage().scene
    older = replace(scene.board_set, frame=(0.1, 0.8, 0.92), discs=((0.15, 0.1, 0.8), (0.1,) * 3))
    image = render(replace(scene, board_set=older), board_of("4453321")).image
    reading = read(stickers.profile, image)
    assert (reading.board, reading.colours.o.name) == (board_of("4453321"), "black")
    assert "turns pictures by 90" in reading.warnings[0]
    assert "the frame has another colour" in reading.warnings[1]


def test_a_saved_profile_reads_the_same(stickers, tmp_path):
    save_profile(tmp_path / "é.json", stickers.profile)
    image = sideways(pictures(scene_of(1), halves, 1, seed=2)[0][1])
    one, other = read(stickers.profile, image), read(load_profile(tmp_path / "é.json"), image)
    assert (one.board, one.colours, one.confidence) == (
        other.board,
        other.colours,
        other.confidence,
    )


def test_pierced_discs_are_told_from_holes():
    boards, images = zip(*pictures(scene_of(3), plain, 6, piercing=0.24), strict=True)
    beliefs = beliefs_about(images, scene_of(3).grid)
    wrong = (beliefs.contents > 0) != [occupancy(board) for board in boards]
    assert beliefs.clear.mean() > 0.9 and (wrong & beliefs.clear).mean() < 0.01


def test_many_frames_of_one_position_are_not_mistaken_for_more():
    beliefs = beliefs_about([photo("44353517") for _ in range(12)], stage().grid)
    assert ((beliefs.contents > 0) == occupancy(board_of("44353517"))).all()


def test_a_label_outweighs_a_guess():
    marks = np.array([[list(row) for row in board_of("4453").rows]])
    beliefs = beliefs_about([photo("44531")], stage().grid, marks)
    assert beliefs.clear.all() and beliefs.contents[0, 5].tolist() == [0, 0, 2, 1, 1, 0, 0]


@pytest.mark.parametrize("game", ["", "4"])
def test_both_colours_must_be_shown(game):
    with pytest.raises(FourseerError, match="two colours"):
        calibrate(shots_of([photo(game)]))


@pytest.mark.parametrize("turns", range(4))
def test_which_way_is_up(turns):
    image = np.ascontiguousarray(np.rot90(photo("4453321"), turns))
    assert view_all(shots_of([image]), STANDARD, Hints()).orientation.rotate == 90 * turns


def test_the_lens_is_measured():
    scene = stage().scene
    wide = replace(scene, camera=replace(scene.camera, bend=-0.25, pitch=70))
    viewing = view_all(shots_of([render(wide, board_of("44")).image]), STANDARD, Hints(rotate=0))
    assert viewing.bend == pytest.approx(-0.25, abs=0.06)


def test_a_long_video_is_sampled_from_end_to_end():
    indices = [shot.index for shot in shots_of(np.zeros((1000, 2, 2, 3), np.uint8))]
    assert MOST_VIEWS // 2 <= len(indices) <= MOST_VIEWS
    assert indices[0] == 0 and indices[-1] > 960 and len(set(np.diff(indices))) == 1


def test_the_first_format_still_opens():
    reading = read(load_profile(SAMPLE), photo("4453321"))
    assert (reading.board, reading.warnings) == (board_of("4453321"), ())


@pytest.mark.parametrize(
    "damage",
    [
        {"columns": 8},
        {"rows": "6"},
        {"rotate": 45},
        {"bend": "wide"},
        {"corners": [[5, 5]] * 4},
        {"colours": {"X": "<b>", "O": "red"}},
        {"networks": {}},
        {"examples": None},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_damaged_profile_is_named(damage, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | damage))
    with pytest.raises(InputError, match="damaged profile"):
        load_profile(tmp_path / "p.json")


def test_a_newer_profile_is_refused_by_name(tmp_path):
    (tmp_path / "p.json").write_text('{"format": "fourseer-profile", "version": 2}')
    with pytest.raises(InputError, match="version 2"):
        load_profile(tmp_path / "p.json")
