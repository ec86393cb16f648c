"""`fourseer calibrate`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli import options
from fourseer.cli.output import note, print_json, say, with_progress
from fourseer.core.errors import UsageError

if TYPE_CHECKING:
    from fourseer.calibration.locating import Hints
    from fourseer.core.frame import Frame


def calibrate(
    sources: Annotated[
        list[str], typer.Argument(help="Pictures, folders, videos, recordings or a camera.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help="Write the profile here, and do not remember it."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Remember it under this name.")
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add the pictures to the profile of --name or --out.")
    ] = False,
    teach: Annotated[
        bool, typer.Option("--teach", help="Then check the boards in a window, and put them right.")
    ] = False,
    size: options.Size = None,
    corners: options.Corners = None,
    rotate: options.Rotate = None,
    mirror: options.Mirror = False,
    seconds: Annotated[
        float, typer.Option("--seconds", min=0.1, max=3600, help="How long to watch a camera.")
    ] = 10,
    as_json: options.Json = False,
) -> None:
    """Learn one set and camera, and remember it as a profile."""
    rules, points = options.rules_from(size), options.corners_from(corners)
    import numpy as np

    from fourseer.assistant.lesson_window import hold_lesson
    from fourseer.calibration.calibrate import calibrate as run
    from fourseer.calibration.grading import grade_profile
    from fourseer.calibration.lesson import Lesson
    from fourseer.calibration.locating import GridNotFoundError, Hints, sample_frames
    from fourseer.cli.keeping import Destination
    from fourseer.hardware.window import display_problem, pick_points

    destination = Destination(out, name, add, sources)
    if teach and (problem := "--json opens no window" if as_json else display_problem()):
        raise UsageError(f"{problem}, so --teach cannot ask. Teach on the page of `live --web`.")
    if base := destination.base:
        if size and rules != base.rules:
            wanted = f"{base.rules.columns}x{base.rules.rows}"
            raise UsageError(f"The profile {base.name} is for a {wanted} board. Leave out --size.")
        rules, mirror = base.rules, mirror or base.orientation.mirror
    hints = Hints(rotate, mirror, None if points is None else np.array(points))
    shots = sample_frames(_frames(sources, seconds, hints))
    try:
        result = run(shots, rules, note, hints, base)
    except GridNotFoundError as error:
        if as_json or points or display_problem():
            raise
        note(f"{error}\nOr click them in the window.")
        clicks = pick_points(error.picture, 4, "Click the centres of the four corner holes")
        hints = replace(hints, rotate=error.rotate, corners=np.array(clicks) / error.scale)
        result = run(shots, rules, note, hints, base)
    if teach:
        hold_lesson(lesson := Lesson(result.profile, result.head_on()))
        if lesson.answers and lesson.profile:
            result = grade_profile(lesson.profile, result.located, hints)

    kept = destination.keep(result)
    if as_json:
        places = {"profile": kept.path and str(kept.path), "sheet": str(kept.sheet)}
        counts = {"pictures": result.pictures, "found": result.found, "sure": result.sure}
        verdict = {"good": result.good, "grade": result.grade.lower(), "verdict": result.verdict}
        colours = result.profile.colours.names
        print_json({**places, "name": kept.name, "colours": colours, **verdict, **counts})
    else:
        say(f"{result.verdict}\n{kept.words}")
    if kept.path is None:
        raise typer.Exit(1)


def _frames(sources: list[str], seconds: float, hints: "Hints") -> Iterator["Frame"]:
    """Every source's frames in one numbering, under which `hints` gains names and labels."""
    from fourseer.calibration.labels import labels_by_picture
    from fourseer.core.frame import Frame
    from fourseer.hardware.base import Fault
    from fourseer.hardware.sources import Stills, open_source

    first = 0
    for spec in sources:
        with open_source(spec) as source:
            if source.is_live:
                note(f"Watching {source.name} for {seconds:g} s. Show discs of both colours.")
            else:
                found = labels_by_picture(Path(spec), note)
                hints.labels.update({first + index: label for index, label in found.items()})
            if isinstance(source, Stills):
                hints.names.update(enumerate((path.name for path in source.paths), first))
            index, began = first, None
            items = iter(source) if source.is_live else source.watch()
            for item in with_progress(items, f"Reading {source.name}", source.length):
                if isinstance(item, Fault):
                    note(f"Skipped: {item.message}")
                elif isinstance(item, Frame):
                    index = first + item.index
                    yield replace(item, index=index)
                    began = item.time if began is None else began
                    if source.is_live and (item.time or 0) - (began or 0) >= seconds:
                        break
            first = max(index + 1, first + (source.length or 0))
