"""`fourseer evaluate`"""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.options import JsonOption
from fourseer.cli.options.board import (
    BoardOptions,
    CornersOption,
    MirrorOption,
    ProfileOption,
    RotateOption,
    SizeOption,
)
from fourseer.cli.output import note, print_json, say, with_progress
from fourseer.core.errors import InputError
from fourseer.core.files import free_name

if TYPE_CHECKING:
    from fourseer.calibration.evaluation import Evaluation

_COUNTS = (
    "boards", "exact", "exact_and_ok", "wrong_and_ok", "cells", "cells_right", "not_boards",
    "not_boards_ok", "failures", "milliseconds",
)  # fmt: skip


def evaluate(
    folder: Annotated[Path, typer.Argument(help="Pictures with a labels.jsonl.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="The sheet of the misses.  [default: a new misses.jpg]"
        ),
    ] = None,
    profile: ProfileOption = None,
    size: SizeOption = None,
    corners: CornersOption = None,
    rotate: RotateOption = None,
    mirror: MirrorOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure how well labelled pictures are read."""
    board = BoardOptions(
        profile, size, corners=corners, rotate=rotate, mirror=mirror, no_profile=not profile
    )
    reader = board.setup().reader()
    from fourseer.app.overlay.sheet import sheet_of
    from fourseer.calibration import evaluation
    from fourseer.calibration.labels import EXAMPLE, FILE_NAME, labels_file, load_labels
    from fourseer.hardware.images import save_image

    path = folder if folder.is_file() else labels_file(folder)
    if path is None:
        if not folder.is_dir():
            raise InputError(f"{folder} does not exist. Check the path.")
        raise InputError(
            f"{folder} has no {FILE_NAME}. Write one with a line a picture, such as {EXAMPLE}."
        )
    labels = load_labels(path)
    if out and out.resolve() in {label.path.resolve() for label in labels}:
        raise InputError(f"--out {out} is one of the labelled pictures. Choose another name.")
    result = evaluation.evaluate(with_progress(labels, "Reading", len(labels)), reader)
    for warning, count in result.warnings.items():
        note(f"Warning, for {count} of the pictures: {warning}.")
    if as_json:
        counts = {name: getattr(result, name) for name in _COUNTS}
        print_json({**counts, "misses": [asdict(miss) for miss in result.misses]})
    else:
        say(_in_words(result))
    if result.tiles:
        with nullcontext(out) if out else free_name(Path("misses.jpg")) as sheet:
            save_image(sheet, sheet_of(result.tiles))
        note(f"Wrote the misses to {sheet}")
    else:
        note("No picture was misread, so there is no sheet.")
    if result.failures[evaluation.Failure.FILE]:
        raise typer.Exit(1)


def _in_words(result: "Evaluation") -> str:
    def share(part: int, whole: int) -> str:
        return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")

    lines = [f"{miss.source}: {miss.stage}, {miss.status}: {miss.cause}" for miss in result.misses]
    lines += [
        f"Boards exact      {share(result.exact, result.boards)}",
        f"Exact and ok      {share(result.exact_and_ok, result.boards)}",
        f"Wrong but ok      {result.wrong_and_ok}",
        f"Cells right       {share(result.cells_right, result.cells)}",
    ]
    if result.not_boards:
        lines.append(f"No board but ok   {result.not_boards_ok} of {result.not_boards}")
    lines.append("Misses by stage   " + ", ".join(f"{s} {n}" for s, n in result.failures.items()))
    times = (f"{stage} {time:g} ms" for stage, time in result.milliseconds.items())
    return "\n".join([*lines, f"Median time       {', '.join(times) or 'none'}"])
