"""A lesson in the window: the board as read, large, to be put right with clicks."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from fourseer.app.overlay.sheet import marked
from fourseer.app.overlay.sprites import AMBER, GREY, INK, WHITE, Sketch, wrap
from fourseer.calibration.lesson import Lesson, Question
from fourseer.core.errors import FourseerError
from fourseer.core.frame import Image
from fourseer.game.board import Board, Player
from fourseer.hardware.window import Click, Window
from fourseer.vision.colours import SWATCHES, colours_called

_WIDTH, _HEIGHT, _MARGIN, _COLUMN = 1024, 768, 20, 270
_NEXT = {None: Player.X, Player.X: Player.O, Player.O: None}
_KEYS = (
    ("Click", "change a hole"),
    ("X, O", "rename a colour"),
    ("Enter", "confirm"),
    ("N", "skip it"),
    ("Esc", "finish"),
)
_LEAVING = ("escape", "q", "t")


class LessonPanel:
    """`answer` returns words for the user. It is called on the `worker`, and must move the lesson
    on. The panel is `finished` once the user leaves or no question is left.
    """

    def __init__(
        self,
        lesson: Lesson,
        answer: Callable[[Board, tuple[str, str]], str],
        worker: ThreadPoolExecutor,
    ) -> None:
        self.words = ""
        self._lesson, self._answer, self._worker = lesson, answer, worker
        self._job: Future[str] | None = None
        self._left = False
        self._drawn: object = None
        self._question: Question | None = None
        self._board, self._names, self._count = Board.empty(), ["red", "yellow"], 0
        self._advance()

    @property
    def finished(self) -> bool:
        """False while an answer is being learned, so that its result can be shown."""
        self._collect()
        return self._job is None and (self._left or not self._lesson.questions)

    def take(self, done: str | Click) -> None:
        self._collect()
        if done in _LEAVING:
            self._left = True
        elif self._job or not self._lesson.questions:
            return
        elif isinstance(done, Click):
            left, top, side = self._place
            cell = int((done.y - top) // side), int((done.x - left) // side)
            if 0 <= cell[0] < self._board.rules.rows and 0 <= cell[1] < self._board.rules.columns:
                self._board = self._board.with_cell(cell, _NEXT[self._board[cell]])
        elif done in ("x", "o"):
            place, names = "xo".index(str(done)), list(SWATCHES)
            self._names[place] = names[(names.index(self._names[place]) + 1) % len(names)]
        elif done == "enter":
            x, o = self._names
            self._job = self._worker.submit(self._answer, self._board, (x, o))
            self.words = "Learning..."
        elif done == "n":
            self._lesson.skip()
            self._advance()

    def show(self, window: Window) -> None:
        content = self._question, self._board, tuple(self._names), self.words
        if content != self._drawn:
            self._drawn = content
            window.show(self._picture())

    def _collect(self) -> None:
        if self._job and self._job.done():
            job, self._job = self._job, None
            try:
                self.words = job.result()
            except FourseerError as error:
                self.words = str(error)
            self._advance()

    def _advance(self) -> None:
        questions = self._lesson.questions
        if questions and questions[0] is not self._question:
            self._question = question = questions[0]
            self._board = question.board
            self._names = [question.colours.x.name, question.colours.o.name]
            self._count = len(questions)

    @property
    def _place(self) -> tuple[int, int, int]:
        """The board's left and top, and the pixels to a hole."""
        rules, room = self._board.rules, _WIDTH - _COLUMN - 3 * _MARGIN
        side = min(room // rules.columns, (_HEIGHT - 2 * _MARGIN) // rules.rows)
        return _MARGIN, (_HEIGHT - side * rules.rows) // 2, side

    def _picture(self) -> Image:
        question, (left, top, side) = self._question, self._place
        assert question is not None
        colours = colours_called(*self._names)
        board = marked(question.seen.picture, self._board, colours, question.doubtful, side)
        image = np.full((_HEIGHT, _WIDTH, 3), INK, np.uint8)
        image[top : top + board.shape[0], left : left + board.shape[1]] = board

        sketch = Sketch(_COLUMN, _HEIGHT, 2)
        sketch.text(0, 100, "Is this right?", 38, bold=True)
        sketch.text(0, 145, f"{question.confidence:.0%} sure; {self._count} to check", 21, GREY)
        for row, (letter, name) in enumerate(zip("XO", self._names, strict=True)):
            y = 205 + 42 * row
            sketch.dot(16, y, 16, WHITE)
            sketch.dot(16, y, 14, SWATCHES[name])
            sketch.text(46, y, f"{letter} is {name}", 23)
        for row, (key, action) in enumerate(_KEYS):
            sketch.text(0, 315 + 36 * row, key, 22, bold=True)
            sketch.text(80, 315 + 36 * row, action, 22, GREY)
        for row, line in enumerate(wrap(self.words, 21, _COLUMN, most=8)):
            sketch.text(0, 525 + 28 * row, line, 21, AMBER)
        sketch.finish().paste(image, _WIDTH - _COLUMN - _MARGIN, 0)
        return image


def hold_lesson(lesson: Lesson) -> None:
    """In a window of its own, until the lesson ends or the window is closed."""

    def answer(board: Board, names: tuple[str, str]) -> str:
        return "Learned." if lesson.answer(board, names) else "That board is still not read so."

    with ThreadPoolExecutor(1) as worker, Window() as window:
        panel = LessonPanel(lesson, answer, worker)
        while not (panel.finished or window.closed):
            panel.show(window)
            for done in window.poll(0.05):
                panel.take(done)
