"""Minimax and alpha-beta, in the form that Fourseer can check:

    fourseer puzzle --algorithm examples/search.py:alphabeta

Each returns the score (+1 if X wins, -1 if O wins, else 0), the leftmost best column counted from
0, and how many positions had their children generated.
"""

import math

SCORES = {"X": 1, "O": -1, None: 0}


def minimax(position, depth):
    if depth == 0 or position.is_over:
        return SCORES[position.winner], None, 0
    results = {c: minimax(position.play(c), depth - 1) for c in position.legal_columns()}
    pick = max if position.to_move == "X" else min
    best = pick(results, key=lambda column: results[column][0])
    return results[best][0], best, 1 + sum(nodes for _, _, nodes in results.values())


def alphabeta(position, depth, alpha=-math.inf, beta=math.inf):
    if depth == 0 or position.is_over:
        return SCORES[position.winner], None, 0
    maximising, best, nodes = position.to_move == "X", None, 1
    for column in position.legal_columns():
        score, _, below = alphabeta(position.play(column), depth - 1, alpha, beta)
        nodes += below
        if maximising and score > alpha:
            alpha, best = score, column
        elif not maximising and score < beta:
            beta, best = score, column
        if alpha >= beta:
            break
    return alpha if maximising else beta, best, nodes
