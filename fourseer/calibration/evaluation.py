"""Accuracy against labels, traced to the stage that failed."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np

from fourseer.calibration.head_on import Tile
from fourseer.calibration.labels import UNSEEN, Label
from fourseer.core.errors import InputError
from fourseer.core.frame import Frame
from fourseer.game.board import EMPTY, Cell
from fourseer.game.naming import counted
from fourseer.hardware.images import load_image
from fourseer.vision.reader import Reader
from fourseer.vision.reading import Reading, Status

STAGES = ("load", "grid", "discs")
_MOST_TILES = 64


class Failure(StrEnum):
    FILE = "file"  # it cannot be opened
    GRID = "grid"  # not found, of another size, shifted, or found where there is none
    DISCS = "discs"  # a disc was missed or imagined
    COLOURS = "colours"


@dataclass(frozen=True)
class Miss:
    source: str
    stage: Failure
    status: str
    cause: str


@dataclass
class Evaluation:
    """The totals. On a labelled board whose grid is not found, every cell counts as wrong."""

    boards: int = 0
    exact: int = 0
    exact_and_ok: int = 0
    wrong_and_ok: int = 0
    cells: int = 0
    cells_right: int = 0
    not_boards: int = 0
    not_boards_ok: int = 0
    misses: list[Miss] = field(default_factory=list)
    warnings: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, list[float]] = field(default_factory=lambda: {s: [] for s in STAGES})
    tiles: list[Tile] = field(default_factory=list)

    @property
    def failures(self) -> dict[str, int]:
        return {stage: sum(miss.stage is stage for miss in self.misses) for stage in Failure}

    @property
    def milliseconds(self) -> dict[str, float]:
        """The median time of each stage that ran."""
        return {s: round(1000 * float(np.median(t)), 1) for s, t in self.seconds.items() if t}

    def timed(self, stage: str, job: Callable[..., Any], *arguments: Any) -> Any:
        began = time.perf_counter()
        result = job(*arguments)
        self.seconds[stage].append(time.perf_counter() - began)
        return result


def evaluate(labels: Iterable[Label], reader: Reader) -> Evaluation:
    result = Evaluation()
    for label in labels:
        if label.marks is None:
            result.not_boards += 1
        else:
            result.boards += 1
            result.cells += int((label.marks != UNSEEN).sum())
        try:
            frame = Frame(result.timed("load", load_image, label.path))
        except InputError as error:
            result.misses.append(Miss(str(label.path), Failure.FILE, "error", str(error)))
            continue
        frame = reader.upright(frame)
        search = result.timed("grid", reader.search, frame)
        reading = result.timed("discs", reader.read, frame, search)
        result.warnings.update(one.words() for one in reading.setup_problems)
        if fault := _score(result, label, reading):
            stage, cause, cells = fault
            result.misses.append(Miss(str(label.path), stage, reading.status, cause))
            if len(result.tiles) < _MOST_TILES:
                caption = f"{label.path.name}: {stage}, {reading.status}"
                result.tiles.append(Tile.of(frame.image, reading, caption, cells))
    return result


def _score(
    result: Evaluation, label: Label, reading: Reading
) -> tuple[Failure, str, tuple[Cell, ...]] | None:
    """Count one picture; if it is a miss, say where it failed, how, and in which cells."""
    sure, board, grid = reading.status is Status.OK, reading.board, reading.grid
    if label.marks is None:
        result.not_boards_ok += sure
        return (Failure.GRID, "a board was read where there is none", ()) if sure else None
    if board is None or grid is None:
        return Failure.GRID, "; ".join(one.words() for one in reading.doubts), ()
    if label.marks.shape != (grid.rows, grid.columns):
        result.wrong_and_ok += sure
        return Failure.GRID, "the label has other columns and rows", ()
    wrong = label.wrong_cells(board, reading.colours)
    result.cells_right += int((~wrong & (label.marks != UNSEEN)).sum())
    if not wrong.any():
        result.exact += 1
        result.exact_and_ok += sure
        return None
    result.wrong_and_ok += sure
    cells = tuple(Cell(*place) for place in np.argwhere(wrong).tolist())
    count = counted(len(cells), "wrong cell")
    if label.corners is not None:
        gaps = np.linalg.norm(label.corners[:, None] - grid.corners, axis=-1).min(axis=1)
        if gaps.max() > 0.6 * grid.pitch:
            return Failure.GRID, f"the grid is not at the labelled corners; {count}", cells
    if any((label.marks[cell] == EMPTY) != (board[cell] is None) for cell in cells):
        return Failure.DISCS, count, cells
    return Failure.COLOURS, count, cells
