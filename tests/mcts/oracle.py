"""Plain minimax on strings, sharing nothing with the engine, and positions to try it on."""

from functools import cache
from random import Random

from fourseer.game.board import Board, Rules
from fourseer.game.position import Position


def column_scores(position):
    board = position.board
    stacks = tuple("".join(marks)[::-1].rstrip(".") for marks in zip(*board.rows, strict=True))
    return _scores(board.rules, stacks, position.to_move.value)


def random_position(rules: Rules, discs: int, seed: int) -> Position:
    """An unfinished game whose players have avoided making a line."""
    generator = Random(seed)
    while True:
        stacks, moves = ("",) * rules.columns, []
        for mark in ("XO" * discs)[:discs]:
            quiet = [
                column
                for column, stack in enumerate(stacks)
                if len(stack) < rules.rows and not _wins(rules, stacks, column, mark)
            ]
            if not quiet:
                break
            # Filling the holes where the other would win leaves positions worth a search.
            other = "O" if mark == "X" else "X"
            moves.append(
                generator.choice([c for c in quiet if _wins(rules, stacks, c, other)] or quiet)
            )
            stacks = _dropped(stacks, moves[-1], mark)
        else:
            rows = zip(*(stack.ljust(rules.rows, ".")[::-1] for stack in stacks), strict=True)
            return Position(Board(tuple(map("".join, rows)), rules.connect), moves=tuple(moves))


def sign(score):
    return (score > 0) - (score < 0)


@cache
def _scores(rules, stacks, mark):
    holes = rules.columns * rules.rows - sum(map(len, stacks))
    scores = []
    for column, stack in enumerate(stacks):
        if len(stack) == rules.rows:
            scores.append(None)
        elif _wins(rules, stacks, column, mark):
            scores.append((holes + 1) // 2)
        else:
            replies = _scores(rules, _dropped(stacks, column, mark), "O" if mark == "X" else "X")
            scores.append(-max((score for score in replies if score is not None), default=0))
    return tuple(scores)


def _dropped(stacks, column, mark):
    return (*stacks[:column], stacks[column] + mark, *stacks[column + 1 :])


def _wins(rules, stacks, column, mark):
    for right, up in ((0, 1), (1, 0), (1, 1), (1, -1)):
        run = 1
        for way in (1, -1):
            x, y = column + way * right, len(stacks[column]) + way * up
            while 0 <= x < rules.columns and 0 <= y < len(stacks[x]) and stacks[x][y] == mark:
                run, x, y = run + 1, x + way * right, y + way * up
        if run >= rules.connect:
            return True
    return False
