"""A board that can be played on. Its frames are pieced together from a few rendered pictures."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.game.board import STANDARD, Board, Player, Rules
from fourseer.synthetic.film import DEMO_SCENE
from fourseer.synthetic.obstacles import Hand
from fourseer.synthetic.render import LooseDisc, Stage
from fourseer.synthetic.script import HELD_ROW
from fourseer.synthetic.sensor import record

_APPROACH = (-1.6, -0.6, 0.0)  # rows above its place, for a hand in each frame
_FALL = (0, 1, 3, 6)  # the row of a falling disc in each frame


class Pictures:
    """The demo's table with a board of any size. Each hole is copied from one of three renders."""

    def __init__(self, rules: Rules) -> None:
        scale = min(9 / (rules.columns + 2), 9 / (rules.rows + 3))
        camera = DEMO_SCENE.camera
        camera = replace(camera, pitch=camera.pitch * scale, distance=camera.distance / scale)
        board_set = replace(DEMO_SCENE.board_set, rules=rules)
        self.stage = stage = Stage(replace(DEMO_SCENE, board_set=board_set, camera=camera))
        self._filled = {
            mark: stage.picture(Board((mark * rules.columns,) * rules.rows, rules.connect)).image
            for mark in ".XO"
        }
        x, y = stage.grid.locate(np.indices(camera.size).T).round().astype(int).transpose(2, 0, 1)
        self._holes = y.clip(0, rules.rows - 1) * rules.columns + x.clip(0, rules.columns - 1)
        self._hands: dict[Player | None, tuple[Image, Image]] = {}
        self._empty = Board.empty(rules)
        self.of = lru_cache(maxsize=8)(self._of)

    def _of(self, board: Board) -> Image:
        picture, marks = self._filled["."].copy(), np.array(list("".join(board.rows)))
        for mark in "XO":
            cv2.copyTo(self._filled[mark], (marks == mark).view(np.uint8)[self._holes], picture)
        return picture

    def with_hand(self, board: Board, held: Player | None, column: int, row: float) -> Image:
        """A hand that holds a disc, or has let it go, so many rows from the slot of `column`."""
        grid, middle = self.stage.grid, self.stage.grid.columns // 2
        if held not in self._hands:
            disc = [LooseDisc(held, middle, HELD_ROW)] if held else []
            image = self.stage.picture(self._empty, disc, [Hand((middle, HELD_ROW + 0.3))]).image
            self._hands[held] = image, cv2.absdiff(image, self._filled["."]).max(axis=2) // 12
        x, y = grid.project((column, HELD_ROW + row)) - grid.project((middle, HELD_ROW))
        shift, size = np.array([[1, 0, round(x)], [0, 1, round(y)]], float), self._holes.shape[::-1]
        hand, mask = (
            cv2.warpAffine(part, shift, size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
            for part in self._hands[held]
        )
        return cv2.copyTo(hand, mask, self.of(board).copy())


pictures_for = cache(Pictures)


class Simulation:
    """`board` is what will stand once all the discs that were asked for have fallen."""

    FRAME_SECONDS = 1 / 15

    def __init__(self, rules: Rules = STANDARD) -> None:
        self.board, self._pictures = Board.empty(rules), pictures_for(rules)
        self._motions: deque[Iterator[Image]] = deque()
        self._exposures = count()
        self._earlier: list[Board] = []

    def drop(self, column: int, player: Player, by_hand: bool = True) -> None:
        """Raises IllegalMoveError if the column is full."""
        before, self.board = self.board, self.board.drop(column, player)
        self._earlier.append(before)
        self._motions.append(self._dropping(before, column, player, by_hand))

    def take_back(self) -> None:
        self.board = self._earlier.pop() if self._earlier else self.board
        self._motions.clear()

    def empty(self) -> None:
        self.board, self._earlier = Board.empty(self.board.rules), []
        self._motions.clear()

    def next_frame(self) -> Image:
        picture = None
        while self._motions and (picture := next(self._motions[0], None)) is None:
            self._motions.popleft()
        shown = self._pictures.of(self.board) if picture is None else picture
        return record(shown, DEMO_SCENE.sensor, next(self._exposures))

    def _dropping(self, board: Board, column: int, disc: Player, by_hand: bool) -> Iterator[Image]:
        pictures, after = self._pictures, board.drop(column, disc)
        if by_hand:
            yield from (pictures.with_hand(board, disc, column, row) for row in _APPROACH)
        free = [row for row in _FALL if row + 1 < board.rules.rows and not board[row + 1, column]]
        for falling in (board.with_cell((row, column), disc) for row in free):
            yield pictures.with_hand(falling, None, column, 0) if by_hand else pictures.of(falling)
        if by_hand:
            yield from (pictures.with_hand(after, None, column, row) for row in _APPROACH[1::-1])
        yield from [pictures.of(after)] * 4  # so that the next disc is a move of its own
