from dataclasses import replace

import pytest

from fourseer.assistant.review import Game, Grade, review_game
from fourseer.assistant.review_page import review_page
from fourseer.assistant.review_text import review_text
from fourseer.game.board import Player, Rules
from fourseer.game.notation import parse_moves
from fourseer.mcts.advisor import Advisor
from fourseer.mcts.settings import Settings

NAMES = {Player.X: "red", Player.O: "yellow"}
SMALL = Rules(4, 4)  # a known draw


def reviewed(moves, rules=SMALL, engine="solver"):
    game = Game.from_moves(parse_moves(moves, rules), NAMES)
    advisor = Advisor(Settings(engine, playouts=None if engine == "solver" else 300, seed=1))
    return review_game(game, advisor.advise)


@pytest.fixture(scope="module")
def missed_block():
    return reviewed("1212131")


def test_a_missed_block_is_the_turning_point(missed_block):
    assert missed_block.result() == "Red won in 7 moves"
    assert missed_block.story() == (
        "The game turned on move 6: Yellow played column 3 and went from a draw to a loss. "
        "Column 1 (blocks Red) would have held the draw."
    )
    assert [move.standing(NAMES) for move in missed_block.moves[-3:]] == [
        "a draw",
        "Red wins in 1",
        "Red has won",
    ]


def test_a_win_thrown_away_is_a_blunder():
    move = reviewed("1212123").moves[-1]
    assert (move.grade, move.best_columns, move.leader) == (Grade.BLUNDER, (0,), Player.O)
    assert move.lead < 0


def test_a_game_with_no_turning_point_names_its_costliest_move():
    assert reviewed("4444443265555675667", Rules()).story() == (
        "There was no turning point: no move changed the outcome. The costliest was move 18: "
        "Yellow played column 6 instead of 7, which hastened the loss by 7 moves."
    )


def test_estimates_are_never_called_mistakes():
    review = reviewed("1177", Rules(), "mcts")
    assert not {move.grade for move in review.moves} & {Grade.MISTAKE, Grade.BLUNDER}
    assert "estimates" in review.caveats()[0]


def test_the_terminal_chart_leans_to_the_winner(missed_block):
    rows = review_text(missed_block).splitlines()[3:10]
    assert "#" not in rows[4]
    assert rows[5].startswith("  >6") and "MISTAKE" in rows[5]
    assert "########|" in rows[6]


def test_the_page_stands_alone_and_names_stay_text(missed_block):
    names = {Player.X: "<script>", Player.O: '"><img src=x>'}
    page = review_page(replace(missed_block, game=replace(missed_block.game, names=names)))
    assert "&lt;script&gt; won in 7 moves" in page
    assert not any(part in page for part in ("<script", "<img", "<link", "http", "url("))
    assert page.count('<a href="#move-') == page.count('<li id="move-') == 7
