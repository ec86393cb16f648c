import doctest
import re
from pathlib import Path

import pytest

import fourseer
from fourseer.game.position import Position

PAGE = Path(__file__).parents[1] / "docs" / "python-api.md"


def test_the_examples_in_the_manual():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False)
    assert attempted > 5
    assert not failed


def test_a_file_gives_advice_of_the_public_type(tmp_path):
    (tmp_path / "game.txt").write_text("0 1 0 1 0 1\n")
    advice = fourseer.analyse(tmp_path / "game.txt", zero_based=True, first="yellow")
    assert isinstance(advice, fourseer.Advice)
    assert advice.summary() == "O: play column 1 (wins now). O wins in 1 move."


@pytest.mark.parametrize(
    ("position", "keywords", "message"),
    [
        ("8", {}, "no column 8"),
        (4453, {}, "Give moves as a string"),
        ([4, 4, 5, 3], {}, "Give moves as a string"),
        (Path("missing.txt"), {}, "missing.txt"),
        ("4", {"size": (13, 6)}, "13x6"),
        ("4", {"size": "7x6"}, "columns, rows"),
        ("4", {"first": "green"}, "no player 'green'"),
        ("4", {"engine": "minimax"}, "no engine"),
    ],
)
def test_bad_input_is_a_value_error_of_ours(position, keywords, message):
    with pytest.raises(fourseer.FourseerError, match=message) as caught:
        fourseer.analyse(position, **keywords)
    assert isinstance(caught.value, ValueError)


def test_what_the_manual_promises_to_an_agent_exists():
    section = PAGE.read_text(encoding="utf-8").partition("## For your own agent")[2]
    position = Position.start().play(3)
    owners = {"position": position, "board": position.board}
    members = re.findall(r"`(position|board)\.(\w+)", section)
    assert len(members) > 8
    assert all(hasattr(owners[owner], name) for owner, name in members)
    assert (position.to_move, position.moves, position.board.rows[-1]) == ("O", (3,), "...X...")
    with pytest.raises(fourseer.FourseerError):
        position.play(7)
