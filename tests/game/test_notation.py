import pytest
from hypothesis import given
from hypothesis import strategies as st

from fourseer.core.errors import InputError
from fourseer.game.board import Player, Rules
from fourseer.game.notation import format_moves, is_board, parse_board, parse_moves

WIDE = Rules(12, 12, 5)


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4 4 5 3",
        "4,4,5,3",
        "4; 4; 5; 3;",
        "[4, 4, 5, 3]",
        "4-4-5-3",
        "44 53",
        "# Tuesday\n```\n4453\n```\n",
        "\ufeff4453\r\n",
    ],
)
def test_moves_as_people_type_them(text):
    assert parse_moves(text).moves == (3, 3, 4, 2)


@pytest.mark.parametrize("blank", [",,,", ";;;", "-------", "-,-,-,-"])
def test_moves_above_empty_rows_are_not_an_empty_board(blank):
    rows = f"\n{blank}" * 3
    assert not is_board(f"4,4,5,3{rows}")
    assert parse_moves(f"4,4,5,3{rows}").moves == (3, 3, 4, 2)
    assert is_board(rows) and is_board(f"1,2,3,4{rows}") and is_board(f"Game 7{rows}")


def test_zero_based_moves_and_the_other_starter():
    position = parse_moves("06", first=Player.O, zero_based=True)
    assert position.board.rows[-1] == "O.....X"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0", "Move 1 .* no column 0.*--zero-based"),
        ("8", "Move 1 .* no column 8"),
        ("4444444", "Move 7 .* column 4 is full"),
        ("12121212", "Move 8 .* X won on move 7"),
        ("44x3", "Move 3 is 'x'"),
        ("4 4 12 3", "Move 3 .* no column 12"),
        ("4,-1", "Move 2 is '-1'"),
        ("4,,5", "missing in '4,,5'"),
        ("#4453", "Move 1 is '#4453'"),
        ("4.5", "Move 1 is '4.5'"),
        pytest.param("4" * 30_000, "limit", id="huge"),
    ],
)
def test_bad_moves_are_named_with_the_reason(text, message):
    with pytest.raises(InputError, match=message):
        parse_moves(text)


def test_two_digit_columns_need_separators():
    assert parse_moves("4453", WIDE).moves == (3, 3, 4, 2)
    with pytest.raises(InputError, match="one column or two"):
        parse_moves("4124", WIDE)


@given(st.sampled_from([Rules(), WIDE]), st.data())
def test_formatted_moves_read_back(rules, data):
    moves = tuple(data.draw(st.lists(st.integers(0, rules.columns - 1), max_size=6)))
    assert parse_moves(format_moves(moves, rules), rules).moves == moves


@pytest.mark.parametrize(
    "text",
    [
        "....\n.O..\nXXO.",
        "\ufeff....\r\n\r\n.o..\r\nxxo.\r\n",
        "----\n-Y--\nRRY-",
        "0 0 0 0\n0 2 0 0\n1 1 2 0",
        ",,,\n,O,,\nX,X,O,",
        "\t\t\t\n\ty\t\t\nr\tr\ty\t",
        "[[0, 0, 0, 0], [0, 2, 0, 0], [1, 1, 2, 0]]",
        "[[0, 0, 0, 0],\n [0, 2, 0, 0],\n [1, 1, 2, 0]]",
        '["....", ".O..", "XXO."]',
        "..../.O../XXO.",
        "Tuesday's game\n# X to move\n1 2 3 4\n. . . .\n. O . .\nX X O .\n-------",
        "| | | | |\n| |O| | |\n|X|X|O| |\n+-+-+-+-+\n 1 2 3 4",
    ],
)
def test_boards_as_people_write_them(text):
    assert parse_board(text).rows == ("....", ".O..", "XXO.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no board"),
        ("....\nXO.", "Line 2 has 3 cells"),
        ("..Z.\nXO..", "Line 1 has 'Z'"),
        ("....\nXY..", "mixes"),
        ("....\nX0..", "mixes"),
        ("." * 13 + "\n" + "." * 13, "13x2"),
    ],
)
def test_bad_boards_say_why(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text)


@pytest.mark.parametrize(
    "text",
    [
        "```text\n....\n.O..\n.XX.\n```\n",
        "[[0. 0. 0. 0.]\n [0. 2. 0. 0.]\n [0. 1. 1. 0.]]",
        "0.0,0.0,0.0,0.0\n0.0,2.0,0.0,0.0\n0.000e+00,1.000e+00,1.0,0.0\n",
        "My game,,,,\n,,,,\n0,0,0,0,\n0,2,0,0,\n0,1,1,0,\n,,,,\n",
        ",,,\n,O,,\n,X,X,\n",
    ],
)
def test_boards_from_numpy_spreadsheets_and_markdown(text):
    assert parse_board(text).rows == ("....", ".O..", ".XX.")


@pytest.mark.parametrize("cell", ["NaN", "#DIV/0!", "#REF!", ""])
def test_a_damaged_top_row_is_reported_rather_than_passed_over(cell):
    with pytest.raises(InputError, match=r"Line [12] has"):
        parse_board(f"{cell},0,0,0\n0,2,0,0\n0,1,1,0")
