"""`fourseer replay`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.match_options import MatchOptions
from fourseer.cli.options import Json, VideoOut
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note
from fourseer.core.errors import FourseerError, InputError, UsageError
from fourseer.game.board import Rules
from fourseer.game.notation import format_moves, parse_moves

if TYPE_CHECKING:
    from fourseer.vision.events import Settled


@with_groups
def replay(
    board: BoardOptions,
    advice: AdviceOptions,
    match: MatchOptions,
    outlets: OutletOptions,
    source: Annotated[Path, typer.Argument(help="A video, a folder of pictures or a recording.")],
    out: VideoOut = None,
    fps: Annotated[
        float | None,
        typer.Option("--fps", metavar="N", help="Take a folder's pictures as video at this rate."),
    ] = None,
    expect: Annotated[
        str | None,
        typer.Option("--expect", metavar="MOVES", help="Fail unless it ends with this game."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Follow a recorded game, with the same positions on every run."""
    if fps is not None and not 0.01 <= fps <= 1000:
        raise UsageError(f"--fps {fps:g} is not a frame rate. Give 0.01 to 1000.")
    spec = advice.advisor_spec()
    from fourseer.assistant.recorded_setup import recorded_setup
    from fourseer.assistant.setup import Setup

    recorded = recorded_setup(source, not (board.no_profile or board.profile)) or Setup()
    setup = match.applied(setup_from(board, advice, recorded), advice)
    try:
        expected = None if expect is None else parse_moves(expect, setup.rules).moves
    except InputError as error:
        raise UsageError(f"--expect: {error}") from error
    if out and out.exists() and source.exists() and out.samefile(source):
        raise UsageError(f"--out {out} would overwrite the source. Choose another name.")
    from fourseer.cli.watching import run_options, watch
    from fourseer.hardware.sources import open_files
    from fourseer.hardware.window import display_problem

    frames = open_files(source, fps)
    for_watching = not out and expect is None
    window = for_watching and not (as_json or outlets.wants_page)
    if window and (problem := display_problem()):
        note(f"{problem}, so the game is printed here. Use --web or --out FILE to see it.")
        window = False
    linger, options = for_watching and outlets.wants_page, run_options(outlets, setup)
    options = replace(options, window=window, out=out, linger=linger, patient=True)
    seen = watch(frames, setup, spec, options, as_json)
    if seen.first is None or seen.last is None:
        raise FourseerError(f"No board was read in {source}. Try --size, --rotate or --corners.")
    if expected is not None:
        _check(expected, seen.first, seen.last, setup.rules)
    if seen.faults:
        raise FourseerError(f"Part of {source} could not be read. See the warnings.")


def _check(expected: tuple[int, ...], first: "Settled", last: "Settled", rules: Rules) -> None:
    wanted, position = format_moves(expected, rules), last.position
    if position is None:
        found = f"ends on a board that is not a legal game: {'; '.join(last.problems)}"
    elif position.moves is not None:
        if position.moves == expected:
            return
        found = f"shows {format_moves(position.moves, rules) or 'no moves'}"
    elif parse_moves(wanted, rules, first=last.first).board != last.board:
        found = "ends on another board"
    elif first.board.count():
        return  # it began in mid-game, so the board is all that it can show
    else:
        found = "ends on that board, but the order of the moves was not seen"
    raise FourseerError(f"Expected {wanted or 'no moves'}, but the replay {found}.")
