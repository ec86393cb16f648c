"""Positions for property tests."""

from random import Random

from hypothesis import strategies as st

from fourseer.game.board import Player, Rules
from fourseer.game.position import Position

# The standard board, others of one word, and one of two words.
RULES = (Rules(), Rules(4, 3, 3), Rules(5, 5, 5), Rules(1, 4, 2), Rules(6, 1, 3), Rules(8, 8))


@st.composite
def positions(draw, rules=RULES):
    """A game that is not over, started by either side."""
    chosen = draw(st.sampled_from(rules))
    position = Position.start(chosen, draw(st.sampled_from(Player)))
    generator = Random(draw(st.integers(0, 10**6)))
    for _ in range(draw(st.integers(0, chosen.columns * chosen.rows))):
        following = position.play(generator.choice(position.legal_columns()))
        position = position if following.is_over else following
    return position
