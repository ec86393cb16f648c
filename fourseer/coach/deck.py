"""Which puzzle comes next.

The player's own mistakes come first, then the graded set from easy to hard.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from fourseer.coach.game_folder import GameFolder
from fourseer.coach.past_games import PastGame, past_games
from fourseer.coach.progress import Mistake, Progress, ProgressFile, SearchedGame, puzzle_of
from fourseer.coach.puzzles import GRADES, Puzzle, graded_set, puzzle_from
from fourseer.coach.review import Game, Move
from fourseer.core.errors import InputError
from fourseer.game.board import STANDARD, Rules
from fourseer.game.position import Position
from fourseer.game.record import load_record
from fourseer.mcts.advice import Advice
from fourseer.mcts.settings import Engine, Settings

_TO_MOVE_UP = 8  # puzzles solved at a grade
_RETURNS_AFTER = 3  # other puzzles
_SEARCH = Settings(Engine.SOLVER, playouts=100_000)  # a near win or loss needs far less


class Deck:
    """Deals puzzles. With `person`, only their mistakes and progress count; with `grade`, only
    that grade of the set is dealt. `warn` is told if the progress cannot be read or saved.
    """

    def __init__(
        self,
        games: GameFolder,
        rules: Rules = STANDARD,
        person: str | None = None,
        grade: int | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._games, self._rules, self.person, self.grade = games, rules, person, grade
        self._file = ProgressFile(games.folder.parent / "practice.json", warn)
        self._dealt: list[Puzzle] = []
        self._missed: list[Puzzle] = []

    def collect(self, enough: int, each_move: Callable[[], None] = lambda: None) -> None:
        """Search the latest games until `enough` mistakes are waiting, or none is left."""
        games, progress = self._past_games(), self._file.read()
        for game in games:
            known = progress.games.get(game.name)
            if game.board.rules != self._rules or not self._players_in(game):
                continue
            if known and known.board == str(game.board):
                continue
            if len(list(self._own(progress, games))) >= enough:
                break
            with suppress(InputError):  # it was deleted or damaged meanwhile
                mistakes = list(map(Mistake.of, self._search(game, each_move)))
                self._file.change(partial(_note_search, game, mistakes))
            progress = self._file.read()

    def deal(self) -> Puzzle:
        progress, recent = self._file.read(), self._dealt[-_RETURNS_AFTER:]
        graded = self._graded(progress)
        returning = [puzzle for puzzle in self._missed if puzzle not in recent]
        own = list(self._own(progress, self._past_games()))
        fresh = [puzzle for puzzle in (*own, *graded) if puzzle not in self._dealt]
        # Once all have been seen, the one that has waited longest.
        again = sorted((*own, *graded), key=lambda puzzle: -self._age(puzzle))
        puzzle = next(iter((*returning, *fresh, *again)), None)
        if puzzle is None:
            raise InputError(
                "There is no puzzle for this board: the graded set is for 7x6 with a run of 4, and "
                "no saved game on this size has an unsolved mistake. "
                "Play a game with Fourseer watching first."
            )
        self._dealt.append(puzzle)
        return puzzle

    def finish(self, puzzle: Puzzle, flawless: bool) -> None:
        """Record a try. Unless it was `flawless` (no wrong move or hint), the puzzle returns."""
        self._missed = [one for one in self._missed if one != puzzle] + [puzzle] * (not flawless)
        if flawless:
            self._file.change(partial(_note_solved, puzzle, self._key))

    def _past_games(self) -> list[PastGame]:
        return past_games(self._games) if self.grade is None else []

    def _own(self, progress: Progress, games: list[PastGame]) -> Iterator[Puzzle]:
        for game in games:
            searched = progress.games.get(game.name)
            if searched and game.board.rules == self._rules:
                yield from (
                    puzzle
                    for puzzle in map(puzzle_of, searched.mistakes)
                    if puzzle.key not in searched.solved
                    and puzzle.position.to_move in self._players_in(game)
                )

    def _graded(self, progress: Progress) -> list[Puzzle]:
        """The graded set in dealing order: unsolved first, from the lowest grade not yet passed."""
        solved = set(progress.solved.get(self._key, ()))
        puzzles = [one for one in graded_set() if self.grade in (None, one.grade)]
        done = Counter(puzzle.grade for puzzle in puzzles if puzzle.key in solved)
        rounds = {grade: done[grade] // _TO_MOVE_UP for grade in GRADES}
        puzzles.sort(key=lambda puzzle: (puzzle.key in solved, rounds[puzzle.grade], puzzle.grade))
        return puzzles if self._rules == STANDARD else []

    def _search(self, game: PastGame, each_move: Callable[[], None]) -> Iterator[Puzzle]:
        for position, column in Game.from_record(load_record(game.path)).sure_turns[::-1]:
            each_move()
            if position.to_move in game.people:
                yield from filter(None, [puzzle_from(Move(self._advise(position), column))])

    @cached_property
    def _advise(self) -> Callable[[Position], Advice]:
        from fourseer.mcts.advisor import Advisor  # slow, and the graded set does without

        return Advisor(_SEARCH, explains=False).advise

    def _players_in(self, game: PastGame) -> list[str]:
        return [*(game.played_by(self.person) if self.person else game.people)]

    def _age(self, puzzle: Puzzle) -> int:
        return self._dealt[::-1].index(puzzle) if puzzle in self._dealt else len(self._dealt)

    @property
    def _key(self) -> str:
        return (self.person or "").casefold()


def _note_search(game: PastGame, mistakes: list[Mistake], progress: Progress) -> None:
    known = progress.games.get(game.name)
    # Only a deleted game is forgotten: one that cannot be read now may be mended.
    progress.games = {
        name: searched
        for name, searched in progress.games.items()
        if os.path.lexists(game.path.parent / f"{name}.json")
    }
    solved = known.solved if known else []
    progress.games[game.name] = SearchedGame(str(game.board), mistakes, solved)


def _note_solved(puzzle: Puzzle, person: str, progress: Progress) -> None:
    games = (game for game in progress.games.values() if puzzle in map(puzzle_of, game.mistakes))
    lists = [progress.solved.setdefault(person, [])] if puzzle.grade else [g.solved for g in games]
    for solved in lists:
        if puzzle.key not in solved:
            solved.append(puzzle.key)
