import json
from pathlib import Path

import pytest

from fourseer.calibration.profile_file import load_profile, save_profile
from fourseer.core.errors import InputError
from fourseer.core.frame import Frame
from fourseer.vision.reader import Reader
from tests.app.table import board_of, photo
from tests.calibration.odd_sets import RIDDLE, riddle, riddle_profile

SAMPLES = Path(__file__).with_name("samples")


def read(profile, image):
    return Reader(profile=profile).read(Frame(image))


def test_a_saved_profile_reads_the_same(tmp_path):
    save_profile(tmp_path / "é.json", riddle_profile())
    loaded = load_profile(tmp_path / "é.json")
    one, other = read(riddle_profile(), riddle()), read(loaded, riddle())
    assert loaded.fitted is not None and loaded.examples[0].taught
    assert (one.board, one.confidence, other.profile) == (other.board, other.confidence, "é")


def test_the_first_format_still_opens(hasty_learning):
    reading = read(load_profile(SAMPLES / "profile-v1.json"), photo("4453321"))
    assert (reading.board, reading.setup_problems) == (board_of("4453321"), ())


def test_the_weights_for_another_network_are_rebuilt_from_the_pictures(hasty_learning):
    profile = load_profile(SAMPLES / "profile-v2.json")
    assert profile.fitted is None
    assert read(profile, riddle()).board == board_of(RIDDLE)


@pytest.mark.parametrize("sample", ["profile-v1.json", "profile-v2.json"])
@pytest.mark.parametrize(
    "damage",
    [
        {"columns": 8},
        {"rows": "6"},
        {"rotate": 45},
        {"bend": "wide"},
        {"corners": [[5, 5]] * 4},
        {"colours": {"X": "<b>", "O": "red"}},
        {"examples": None},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_damaged_profile_is_named(sample, damage, tmp_path):
    document = json.loads((SAMPLES / sample).read_text())
    (tmp_path / "p.json").write_text(json.dumps(document | damage))
    with pytest.raises(InputError, match=f"damaged profile: .*`{next(iter(damage))}"):
        load_profile(tmp_path / "p.json")


def test_weights_that_do_not_fit_fail_when_the_profile_is_opened(tmp_path):
    save_profile(path := tmp_path / "p.json", riddle_profile())
    document = json.loads(path.read_text())
    next(iter(document["weights"].values()))["shape"].reverse()
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="`weights`"):
        load_profile(path)


def test_a_newer_profile_is_refused_by_name(tmp_path):
    (tmp_path / "p.json").write_text('{"format": "fourseer-profile", "version": 3}')
    with pytest.raises(InputError, match="version 3"):
        load_profile(tmp_path / "p.json")
