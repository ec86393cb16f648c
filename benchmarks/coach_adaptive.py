"""How `adaptive` fares against the other levels. Budgets are in playouts, so every run is alike.

The target is 35 to 65% against each. The level was tuned on seeds below 2,000.
"""

import argparse
from collections import Counter

from fourseer.game.board import Player
from fourseer.game.position import Position
from fourseer.mcts.advisor import Advisor
from fourseer.mcts.settings import Level, Settings


def game(rival: str, seed: int) -> Position:
    """`adaptive` is X, and starts every second game."""
    players = {
        player: Advisor(Settings(level=level, seed=seed), explains=False)
        for player, level in zip(Player, (Level.ADAPTIVE, rival), strict=True)
    }
    position = Position.start(first=Player.X if seed % 2 else Player.O)
    while position.to_move:
        position = position.play(players[position.to_move].advise(position).column)
    return position


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=10_000, help="of the first game")
    arguments = parser.parse_args()
    print("| Against | Score | Won | Drawn | Lost | Mean discs |\n|---|--:|--:|--:|--:|--:|")
    for rival in (Level.EASY, Level.MEDIUM, Level.STRONG):
        ends = [game(rival, arguments.seed + index) for index in range(arguments.games)]
        won, drawn, lost = map(Counter(end.winner for end in ends).__getitem__, ("X", None, "O"))
        discs = sum(end.board.count() for end in ends) / len(ends)
        score = (won + drawn / 2) / len(ends)
        print(f"| `{rival}` | {score:.1%} | {won} | {drawn} | {lost} | {discs:.0f} |", flush=True)
