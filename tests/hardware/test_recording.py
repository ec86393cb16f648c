import shutil
from pathlib import Path

import pytest

from fourseer.core.errors import InputError
from fourseer.core.frame import Frame
from fourseer.hardware.base import CellCorrection, NewGame, TurnFlip, Undo
from fourseer.hardware.recording import LOG, MANIFEST, CompressedFrame, RecentFrames, Recorder
from fourseer.hardware.sources import open_source
from tests.hardware.fakes import noisy

SAMPLE = Path(__file__).parent / "samples" / "recording-1"
SAMPLE_ITEMS = [(0, 0.0), TurnFlip(), (1, 0.05), CellCorrection(5, 3), (2, 0.25)]


def items_of(folder):
    items = open_source(folder).watch()
    return [(item.index, item.time) if isinstance(item, Frame) else item for item in items]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "copy")


def test_the_first_format_still_opens():
    assert items_of(SAMPLE) == SAMPLE_ITEMS


def test_every_correction_comes_back(copy, tmp_path):
    corrections = [CellCorrection(5, 3, "."), CellCorrection(5, 3), Undo(), NewGame(), TurnFlip()]
    recorder = Recorder(tmp_path / "new")
    for item in (CompressedFrame.of(Frame(noisy(), 0, 0.0)), *corrections):
        recorder.add(item)
    assert items_of(tmp_path / "new")[1:] == corrections
    for line in ('{"correct": [5, 3], "value": "Z"}', '{"correct": [true, 3]}'):
        (copy / LOG).write_text(f"{line}\n")
        with pytest.raises(InputError, match="damaged at line 1"):
            items_of(copy)


def test_a_replay_sees_the_very_pixels_that_the_live_loop_saw(tmp_path):
    stored = CompressedFrame.of(Frame(noisy(size=(65, 49)), 0, 1 / 3))
    Recorder(tmp_path).add(stored)
    (replayed,) = open_source(tmp_path)
    assert (replayed.image == stored.expand().image).all()
    assert replayed.time == stored.expand().time


def test_a_log_cut_at_any_byte_opens_with_all_its_whole_lines(copy):
    content = (copy / LOG).read_bytes()
    for length in range(len(content)):
        (copy / LOG).write_bytes(content[:length])
        assert items_of(copy) == SAMPLE_ITEMS[: content[: length + 1].count(b"\n")]


def test_a_log_saved_by_a_windows_editor_opens(copy):
    (copy / LOG).write_text((copy / LOG).read_text() + "\n", "utf-8-sig", newline="\r\n")
    assert items_of(copy) == SAMPLE_ITEMS


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"frame": 1, "time": NaN}',
        '{"frame": 1, "time": 1e308}',
        '{"frame": true, "time": 0}',
        '{"frame": "../x"}',
    ],
)
def test_damage_inside_the_log_is_named_by_line(copy, line):
    (copy / LOG).write_text(f'{{"frame": 0, "time": 0}}\n{line}\n')
    with pytest.raises(InputError, match="line 2"):
        open_source(copy)


def test_a_newer_format_is_refused_and_nothing_is_recorded_over(copy):
    (copy / MANIFEST).write_text('{"format": "fourseer-recording", "version": 2}')
    with pytest.raises(InputError, match="Upgrade"):
        open_source(copy)
    with pytest.raises(InputError, match="already in use"):
        Recorder(copy)


@pytest.mark.parametrize(("room", "kept"), [(1000, 11), (3, 3)])
def test_recent_frames_are_bounded_in_time_and_in_bytes(room, kept):
    jpeg = CompressedFrame.of(Frame(noisy())).jpeg
    recent = RecentFrames(max_bytes=room * len(jpeg))
    for second in range(100):
        recent.add(CompressedFrame(jpeg, second, second))
    assert [(one.index, one.time) for one in recent] == list(enumerate(range(100 - kept, 100)))
