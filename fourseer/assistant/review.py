"""A game's moves, each set against the best one."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

from fourseer.game.board import Board, Names, Player
from fourseer.game.notation import format_moves
from fourseer.game.order import orders_between
from fourseer.game.position import Position
from fourseer.game.record import GameRecord
from fourseer.mcts.advice import Advice, Verdict
from fourseer.mcts.reasons import capitalised, tactical_reason
from fourseer.mcts.scores import Outcome, moves_to_end

_WORTH = {Outcome.WIN: 1, Outcome.DRAW: 0, Outcome.LOSS: -1}
_UNKNOWN = Verdict(Outcome.UNKNOWN, proved=False)


class Grade(StrEnum):
    BEST = "best"
    INEXACT = "inexact"  # keeps the outcome, but wins later or loses sooner
    UNCLEAR = "unclear"  # not the engine's choice, and not shown to be worse
    DOUBTFUL = "doubtful"  # seems to worsen the outcome
    MISTAKE = "mistake"  # from a win to a draw, or from a draw to a loss
    BLUNDER = "blunder"  # from a win to a loss


@dataclass(frozen=True)
class Game:
    """`turns` holds each move whose place in the game is known, and the position before it."""

    names: Names
    turns: tuple[tuple[Position, int], ...]
    end: Position

    @classmethod
    def from_moves(cls, end: Position, names: Names) -> "Game":
        position, turns = Position.start(end.board.rules, end.first), []
        for column in end.moves or ():
            turns.append((position, column))
            position = position.play(column)
        return cls(names, tuple(turns), end)

    @classmethod
    def from_record(cls, record: GameRecord) -> "Game":
        boards, turns = (Board.empty(record.rules), *record.line), []
        for start, end in pairwise(boards):
            orders = orders_between(start, end, record.first)
            position = Position(start, record.first)
            for cell in orders[0] if orders and len(orders) == 1 else ():
                turns.append((position, cell.column))
                position = position.play(cell.column)
        return cls(record.names, tuple(turns), Position(boards[-1], record.first, record.moves))


@dataclass(frozen=True)
class Move:
    """`column` was played where the engine gave `advice`. Verdicts are the mover's."""

    advice: Advice
    column: int

    @property
    def number(self) -> int:
        return self.advice.position.board.count() + 1

    @property
    def player(self) -> Player:
        assert self.advice.position.to_move
        return self.advice.position.to_move

    @property
    def board(self) -> Board:
        """After the move."""
        return self.advice.position.board.drop(self.column, self.player)

    @property
    def best_columns(self) -> tuple[int, ...]:
        """The advised column, and those proved to be just as good."""
        advised, scores = self.advice.column, self.advice.scores
        assert advised is not None
        if scores[advised] is None:
            return (advised,)
        return tuple(column for column, score in enumerate(scores) if score == scores[advised])

    @property
    def offered(self) -> Verdict:
        return self.advice.verdicts[self.best_columns[0]] or _UNKNOWN

    @property
    def taken(self) -> Verdict:
        return self.advice.verdicts[self.column] or _UNKNOWN

    @property
    def proved(self) -> bool:
        return self.offered.proved and self.taken.proved

    @property
    def tempo_lost(self) -> int:
        """By how many of the winner's moves an inexact move wins later or loses sooner."""
        best, played = (self.advice.scores[one] for one in (self.best_columns[0], self.column))
        return best - played if best and played and self.grade is Grade.INEXACT else 0

    @property
    def grade(self) -> Grade:
        offered, taken = self.offered, self.taken
        if self.column in self.best_columns:
            return Grade.BEST
        if Outcome.UNKNOWN in (offered.outcome, taken.outcome):
            return Grade.UNCLEAR
        drop = _WORTH[offered.outcome] - _WORTH[taken.outcome]
        if not self.proved:
            return Grade.DOUBTFUL if drop > 0 else Grade.UNCLEAR
        return (Grade.INEXACT, Grade.MISTAKE, Grade.BLUNDER)[max(drop, 0)]

    @property
    def is_error(self) -> bool:
        return self.grade in (Grade.DOUBTFUL, Grade.MISTAKE, Grade.BLUNDER)

    @property
    def leader(self) -> Player | None:
        """Who wins with best play after this move, or seems to."""
        sides = {Outcome.WIN: self.player, Outcome.LOSS: self.player.opponent}
        return sides.get(self.taken.outcome)

    @property
    def moves_left(self) -> int | None:
        """The discs that the leader still has to drop, where that is proved."""
        score = self.advice.scores[self.column]
        return moves_to_end(self.advice.position.board, score) - (score > 0) if score else None

    @property
    def lead(self) -> float:
        """From 1 when X has won to -1 when O has; the further off the win, the nearer to 0."""
        if self.leader is None:
            return 0.0
        rules, left = self.advice.position.board.rules, self.moves_left
        size = 0.2 if left is None else 1 - 0.7 * left / (rules.columns * rules.rows / 2)
        return size if self.leader is Player.X else -size

    def standing(self, names: Names) -> str:
        """After the move: "Red wins in 7"."""
        if self.leader is None:
            unproved = "looks even" if self.taken.outcome is Outcome.DRAW else "too early to tell"
            return "a draw" if self.taken.proved else unproved
        leader = capitalised(names[self.leader])
        if not self.taken.proved:
            return f"{leader} seems ahead"
        if self.moves_left is None:
            return f"{leader} wins"
        return f"{leader} wins in {self.moves_left}" if self.moves_left else f"{leader} has won"


@dataclass(frozen=True)
class Review:
    game: Game
    moves: tuple[Move, ...]

    @property
    def turning_point(self) -> Move | None:
        """The last move that changed the outcome; one that is proved to, if there is any."""
        errors = [move for move in self.moves if move.is_error]
        proved = [move for move in errors if move.grade is not Grade.DOUBTFUL]
        return (proved or errors)[-1] if errors else None

    def result(self) -> str:
        end = self.game.end
        count = _moves(end.board.count())
        if end.winner:
            return f"{capitalised(self.game.names[end.winner])} won in {count}"
        return f"A draw in {count}" if end.is_over else f"Unfinished after {count}"

    def story(self) -> str:
        """The turning point in words."""
        move, names = self.turning_point, self.game.names
        if move is None:
            return self._story_without_a_turn()
        sure, best = move.grade is not Grade.DOUBTFUL, move.advice.column
        assert best is not None
        kept = "kept the win" if move.offered.outcome is Outcome.WIN else "held the draw"
        tactic = tactical_reason(move.advice.position, best, names)
        return (
            f"The game {'turned' if sure else 'seems to have turned'} on move {move.number}: "
            f"{capitalised(names[move.player])} played column {move.column + 1} and went from a "
            f"{move.offered.outcome} to a {move.taken.outcome}. Column {best + 1}"
            f"{f' ({tactic})' if tactic else ''} {'would' if sure else 'might'} have {kept}."
        )

    def _story_without_a_turn(self) -> str:
        changed = "changed" if all(move.proved for move in self.moves) else "was shown to change"
        story = f"There was no turning point: no move {changed} the outcome."
        slip = max(self.moves, key=lambda move: move.tempo_lost)
        if not slip.tempo_lost:
            return story
        effect = "put off the win" if slip.leader is slip.player else "hastened the loss"
        return (
            f"{story} The costliest was move {slip.number}: "
            f"{capitalised(self.game.names[slip.player])} played column {slip.column + 1} instead "
            f"of {slip.best_columns[0] + 1}, which {effect} by {_moves(slip.tempo_lost)}."
        )

    def tally(self, player: Player) -> str:
        """As in "Red: 8 of 10 best, 1 changed the outcome"."""
        own = [move for move in self.moves if move.player is player]
        best = sum(move.grade is Grade.BEST for move in own)
        proved = sum(move.grade in (Grade.MISTAKE, Grade.BLUNDER) for move in own)
        doubtful = sum(move.grade is Grade.DOUBTFUL for move in own)
        return (
            f"{capitalised(self.game.names[player])}: {best} of {len(own)} best, "
            f"{proved} changed the outcome" + (f", {doubtful} doubtful" if doubtful else "")
        )

    def caveats(self) -> list[str]:
        unseen = self.game.end.board.count() - len(self.moves)
        caveats = [f"Left out, as their order was not seen: {_moves(unseen)}."] * bool(unseen)
        if not all(move.proved for move in self.moves):
            caveats.append("Some verdicts are estimates. A longer --time may prove them.")
        return caveats

    def to_json(self) -> dict[str, Any]:
        """The fields that `--json` prints. There, columns count from 1."""
        end, turning = self.game.end, self.turning_point
        return {
            "colours": dict(self.game.names),
            "first": end.first,
            "moves": None if end.moves is None else format_moves(end.moves, end.board.rules),
            "board": end.board.rows,
            "finished": end.is_over,
            "winner": end.winner,
            "turning_point": turning.number if turning else None,
            "summary": f"{self.result()}. {self.story()}",
            "reviewed": [
                {
                    "move": move.number,
                    "player": move.player,
                    "column": move.column + 1,
                    "best": [column + 1 for column in move.best_columns],
                    "grade": move.grade,
                    "before": move.offered.outcome,
                    "after": move.taken.outcome,
                    "proved": move.proved,
                    "scores": move.advice.scores,
                }
                for move in self.moves
            ],
        }


def review_game(game: Game, advise: Callable[[Position], Advice]) -> Review:
    # Backwards, so that what is proved of the ending helps with the moves that led to it.
    moves = [Move(advise(position), column) for position, column in game.turns[::-1]]
    return Review(game, tuple(moves[::-1]))


def _moves(count: int) -> str:
    return f"{count} move{'s' * (count != 1)}"
