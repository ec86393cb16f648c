"""Seeded games in which the things that go wrong at a real table do go wrong."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from fourseer.game.board import Player
from fourseer.game.position import Position
from fourseer.synthetic import paints
from fourseer.synthetic.film_script import Script
from fourseer.synthetic.scene import Scene, random_scene

_UNSEEN = 7_000_000_000  # far beyond the seeds of the scenes that the network is trained on


class Disturbance(StrEnum):
    """Every game also has hands and falling discs."""

    HAND = "hand"  # covers the board while two moves are made
    QUICK = "quick"  # two discs land 0.3 s apart
    TAKE_BACK = "take-back"
    NEW_GAME = "new-game"  # the board is emptied and the other colour starts
    JOIN = "join"  # the film starts in mid-game
    GLARE = "glare"  # whitens a disc for two seconds
    LAMP = "lamp"
    SHIRT = "shirt"  # someone in red sits down behind the empty holes
    PUSH = "push"
    TURN_ROUND = "turn-round"
    HAND_HELD = "hand-held"
    OUT_OF_TURN = "out-of-turn"  # one colour moves twice, and it is put right


@dataclass(frozen=True)
class StagedGame:
    """`endings` holds the last position of each game in the script, with its true moves."""

    script: Script
    endings: tuple[Position, ...]


def stage_game(scene: Scene, seed: int, disturbances: Collection[Disturbance]) -> StagedGame:
    """A short random game on a standard board, with each of `disturbances` once."""
    return _Players(scene, seed, disturbances).perform()


def seeded_game(seed: int, hardness: float = 0.4) -> tuple[StagedGame, list[Disturbance]]:
    """The seed fixes the set, room, light, camera, moves and three disturbances."""
    kinds = list(Disturbance)
    chosen = [kinds[i] for i in np.random.default_rng(seed).choice(len(kinds), 3, replace=False)]
    scene = random_scene(_UNSEEN + seed, size=(320, 240), share=(0.5, 0.7), hardness=hardness)
    return stage_game(scene, seed, chosen), chosen


class _Players:
    def __init__(self, scene: Scene, seed: int, disturbances: Collection[Disturbance]) -> None:
        self._rng = rng = np.random.default_rng([seed, 9])
        self._disturbances = sorted(disturbances)
        self._endings: list[Position] = []
        self._position = Position.start(scene.board_set.rules, list(Player)[rng.integers(2)])
        for _ in range(rng.integers(6, 22) if Disturbance.JOIN in disturbances else 0):
            self._choose()
        if Disturbance.SHIRT in disturbances:
            scene = replace(scene, room=replace(scene.room, shirt=None))
        self._script = Script(scene, seed, self._position.board)
        self._script.hand_held = Disturbance.HAND_HELD in disturbances

    def perform(self) -> StagedGame:
        self._script.wait(2.0)
        self._play(int(self._rng.integers(2, 5)))
        for index in self._rng.permutation(len(self._disturbances)):
            self._disturb(self._disturbances[index])
            self._play(int(self._rng.integers(1, 3)))
        self._script.wait(2.0)
        return StagedGame(self._script, (*self._endings, self._position))

    def _choose(self) -> int:
        """Advance the game by a move that does not end it."""
        position = self._position
        columns = [one for one in position.legal_columns() if not position.play(one).is_over]
        column = int(self._rng.choice(columns))
        self._position = position.play(column)
        return column

    def _play(self, moves: int) -> None:
        for _ in range(moves):
            self._script.to_move = self._position.to_move or Player.X
            self._script.move(self._choose())
            self._pause()

    def _pause(self) -> None:
        self._script.wait(self._rng.uniform(0.7, 1.3))

    def _disturb(self, disturbance: Disturbance) -> None:
        script, position = self._script, self._position
        assert position.moves
        match disturbance:
            case Disturbance.HAND:
                script.behind_a_hand([self._choose(), self._choose()])
            case Disturbance.QUICK:
                script.drop(self._choose())
                script.wait(0.08)  # the fall takes the rest of the 0.3 s
                script.drop(self._choose())
            case Disturbance.TAKE_BACK:
                self._play(1)
                self._undo(position, (self._position.moves or ())[-1])
            case Disturbance.OUT_OF_TURN:
                column = int(self._rng.choice(position.legal_columns()))
                script.move(column, script.to_move.opponent)
                script.wait(1.5)
                self._undo(position, column)
            case Disturbance.NEW_GAME:
                self._endings.append(position)
                self._position = Position.start(position.board.rules, position.first.opponent)
                script.empty()
                script.wait(1.5)
            case Disturbance.GLARE:
                discs = [cell for cell in position.board.cells() if position.board[cell]]
                script.glare(discs[self._rng.integers(len(discs))], 2.0)
            case Disturbance.LAMP:
                script.switch_lamp_on()
            case Disturbance.SHIRT:
                script.seat_someone(paints.mix(self._rng, "red"))
                script.wait(3.0)
            case Disturbance.PUSH:
                script.push()
            case Disturbance.TURN_ROUND:
                self._turn_round()
        self._pause()

    def _undo(self, position: Position, column: int) -> None:
        self._script.take_back(column)
        self._position = position
        self._script.to_move = position.to_move or Player.X
        self._script.wait(0.7)

    def _turn_round(self) -> None:
        # A symmetrical board looks the same from behind, so nobody could tell.
        while self._position.board == self._position.board.mirrored():
            self._play(1)
        position = self._position
        last = position.board.rules.columns - 1
        moves = tuple(last - column for column in position.moves or ())
        self._position = Position(position.board.mirrored(), position.first, moves)
        self._script.turn_round()
        self._script.wait(1.5)
