"""What happens at a rendered table, moment by moment, whatever the frame rate."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fourseer.game.board import Board, Player
from fourseer.synthetic import paints
from fourseer.synthetic.obstacles import Glare, Hand
from fourseer.synthetic.render import LooseDisc
from fourseer.synthetic.scene import Scene

_GRAVITY = 230.0  # rows a second squared: a row is 3.5 cm, and the slot rubs
HELD_ROW = -1.2  # where a hand lets a disc go


@dataclass(frozen=True)
class Moment:
    """Everything that one frame of a film shows."""

    scene: Scene
    board: Board
    loose: tuple[LooseDisc, ...] = ()
    hands: tuple[Hand, ...] = ()
    glares: tuple[Glare, ...] = ()
    shake: tuple[float, float, float] = (0.0, 0.0, 0.0)  # pixels across and down, degrees


class Script:
    """Each action adds to the timeline and leaves `scene`, `board` and `to_move` up to date.

    `rests` lists each board that was really there, with the time at which it came to rest.
    """

    def __init__(self, scene: Scene, seed: int, board: Board | None = None) -> None:
        self.scene = scene
        self.board = board or Board.empty(scene.board_set.rules)
        self.to_move = Player.X
        self.length = 0.0
        self.rests = [(0.0, self.board)]
        self._rng = rng = np.random.default_rng([seed, 7])
        self._starts: list[float] = []
        self._actions: list[tuple[float, Callable[[float], Moment]]] = []
        self._tremor = rng.uniform((0.2, 0), (1.3, 2 * math.pi), (3, 3, 2))  # hertz and phases
        self._hands = {
            player: Hand(
                (0, 0),
                bearing,
                skin=paints.mix(rng, "skin"),
                sleeve=paints.mix(rng, paints.pick(rng, paints.CLOTHES)),
                seed=int(rng.integers(2**31)),
            )
            for player, bearing in ((Player.X, 212), (Player.O, 328))
        }

    def at(self, time: float) -> Moment:
        index = bisect_right(self._starts, time) - 1
        seconds, action = self._actions[index]
        return action((time - self._starts[index]) / seconds)

    def wait(self, seconds: float) -> None:
        still = self._now()
        self._add(seconds, lambda _: still)

    def move(self, column: int, player: Player | None = None) -> None:
        """A hand brings a disc, lets it fall and leaves."""
        mover, before = player or self.to_move, self._now()
        hand = replace(self._hands[mover], fingertips=(column, HELD_ROW - 0.1))
        held = (LooseDisc(mover, column, HELD_ROW),)
        self._sweep(self._rng.uniform(0.3, 0.45), before, hand, 1, 0)
        self._add(0.2, lambda _: replace(before, loose=held, hands=(hand,)))
        self.drop(column, mover, (hand,))
        self._sweep(0.3, self._now(), hand, 0, 1)

    def drop(self, column: int, player: Player | None = None, hands: tuple[Hand, ...] = ()) -> None:
        """A disc falls from the top of `column`."""
        mover, before = player or self.to_move, replace(self._now(), hands=hands)
        board = self.board.drop(column, mover)
        depth = max(row for row in range(board.rules.rows) if not self.board[row, column])
        depth_from_hand = depth - HELD_ROW

        def falling(part: float) -> Moment:
            disc = LooseDisc(mover, column, HELD_ROW + depth_from_hand * part**2)
            return replace(before, loose=(disc,))

        self._add(math.sqrt(2 * depth_from_hand / _GRAVITY), falling)
        self._rest(board)
        self.to_move = mover.opponent

    def _now(self) -> Moment:
        return Moment(self.scene, self.board)

    def _add(self, seconds: float, action: Callable[[float], Moment]) -> None:
        """`action` gives the moment for each part of the way through, from 0 to 1."""
        self._starts.append(self.length)
        self._actions.append((seconds, action))
        self.length += seconds

    def _rest(self, board: Board, ago: float = 0.0) -> None:
        self.board = board
        self.rests.append((self.length - ago, board))

    def _sweep(self, seconds: float, moment: Moment, hand: Hand, start: float, end: float) -> None:
        """Move `hand` along its own arm, where 0 is its place and 1 is far away."""
        (x, y), bearing = hand.fingertips, math.radians(hand.bearing)

        def moving(part: float) -> Moment:
            away = 9 * (start + (end - start) * part) ** 2
            tips = (x + away * math.cos(bearing), y + away * math.sin(bearing))
            return replace(moment, hands=(replace(hand, fingertips=tips, motion_blur=0.06),))

        self._add(seconds, moving)
