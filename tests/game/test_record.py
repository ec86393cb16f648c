import json
from pathlib import Path

import pytest

from fourseer.core.errors import InputError
from fourseer.game.board import Player
from fourseer.game.notation import parse_moves
from fourseer.game.record import load_record, save_record

SAMPLE = Path(__file__).parent / "samples" / "game-v1.json"


def test_version_1_still_opens_and_is_written_the_same(tmp_path):
    record = load_record(SAMPLE)
    assert record.moves == (3, 3, 4, 5)
    assert record.board == parse_moves("4456").board
    assert record.names == {Player.X: "red", Player.O: "yellow"}
    assert (len(record.line), len(record.seen)) == (4, 6)
    save_record(tmp_path / "copy.json", record)
    written = json.loads((tmp_path / "copy.json").read_text())
    assert len(written.pop("steps")) == 4 and written == json.loads(SAMPLE.read_text())
    assert load_record(tmp_path / "copy.json") == record


@pytest.mark.parametrize("field", list(json.loads(SAMPLE.read_text())))
@pytest.mark.parametrize("value", [..., -1, "?", {}, [[]], [["X"]], [{}], [7]], ids=repr)
def test_any_damaged_field_gets_a_message(tmp_path, field, value):
    document = json.loads(SAMPLE.read_text()) | {field: value}
    path = tmp_path / "game.json"
    path.write_text(json.dumps({key: kept for key, kept in document.items() if kept is not ...}))
    with pytest.raises(InputError, match=r"game\.json is"):
        load_record(path)


def test_moves_that_disagree_with_the_boards_are_refused(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(SAMPLE.read_text().replace('"4456"', '"4457"'))
    with pytest.raises(InputError, match="do not lead to"):
        load_record(path)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"connect": 99}, "run of 99"), ({"corrections": [[True, 0, "X"]]}, "corrections")],
)
def test_a_run_that_fits_no_board_and_true_as_a_row_are_refused(tmp_path, fields, cause):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | fields))
    with pytest.raises(InputError, match=f"damaged game: .*{cause}"):
        load_record(tmp_path / "game.json")


def test_a_game_that_was_saved_with_too_long_a_run_still_opens(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {"connect": 9}))
    assert load_record(tmp_path / "game.json").rules.connect == 9
