"""The entry point: gathers the commands and turns failures into messages and exit statuses."""

import io
import os
import re
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from fourseer.cli.analyse import analyse
from fourseer.cli.calibrate import calibrate
from fourseer.cli.demo import demo
from fourseer.cli.doctor import doctor
from fourseer.cli.evaluate import evaluate
from fourseer.cli.evolve import evolve
from fourseer.cli.explore import explore
from fourseer.cli.games import games
from fourseer.cli.live import live
from fourseer.cli.output import complain, say
from fourseer.cli.play import play
from fourseer.cli.practise import practise
from fourseer.cli.profiles import profiles
from fourseer.cli.puzzle import puzzle
from fourseer.cli.read import read
from fourseer.cli.replay import replay
from fourseer.cli.review import review
from fourseer.cli.start import start
from fourseer.cli.tournament import tournament
from fourseer.core.errors import FourseerError, UsageError
from fourseer.core.files import is_in_data_folder, remedy_for_writing


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:
            # Newer Typers pass on this prefix of pydantic's.
            error.message = error.message.removeprefix("Value error, ")
            raise


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    *(live, replay, demo, read, calibrate, evaluate, profiles, doctor),
    *(analyse, explore, review, practise, games),
    *(play, puzzle, tournament, evolve),
):
    app.command()(command)
app.command(hidden=True)(start)

_OWN_OPTIONS = ("-h", "--help", "--version")
_SYSTEM_LIBRARIES = ("libGL", "libglib", "libgthread", "libxcb", "libX", "libSM", "libICE")


@app.callback(invoke_without_command=True)
def fourseer(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Point a camera at a Connect Four board and see the best column.

    With no command, follow the first working camera, or show the demo if there is none.
    """
    if version:
        from importlib import metadata

        say(f"fourseer {metadata.version('fourseer')}")
        raise typer.Exit


def _check_is_no_input(first: str) -> None:
    """Moves or a file, given with no command, are told which commands take them."""
    if re.search(r"^\d|[./\\]", first):
        raise UsageError(
            f"There is no command {first!r:.60}. Put one before it: `analyse` for moves or a "
            "board, `read` for a photo, `replay` for a video, or `live` for a camera."
        )


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: 0 done, 1 the job failed, 2 wrong usage, 130 interrupted."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the terminal cannot spell
    # Or Windows takes seconds to open a webcam. Set before anything can load OpenCV.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    # Our matrices are small: more threads only spin, on cores that the engine and video need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_OPTIONS):
        arguments = ["start", *arguments]
    # Unwinding as for Ctrl-C releases the camera and removes unfinished files.
    # SIGINT is set too, since a script's background job starts with it ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        _check_is_no_input(arguments[0])
        # Typer itself ends quietly on Ctrl-C.
        app(arguments, prog_name="fourseer")
    except FourseerError as error:
        complain(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except ImportError as error:
        if not any(library in str(error) for library in _SYSTEM_LIBRARIES):
            raise
        complain(
            f"OpenCV needs a system library that is missing ({error}). "
            "Run `sudo apt install libgl1 libglib2.0-0`. Or, to do without a window, run "
            "`pip uninstall -y opencv-python && pip install opencv-python-headless`."
        )
        sys.exit(1)
    except MemoryError:
        complain("There is not enough memory. Close other programs, or use a smaller input.")
        sys.exit(1)
    except OSError as error:
        remedy = "Check the path, its permissions and the free space."
        if isinstance(error.filename, str | Path) and is_in_data_folder(Path(error.filename)):
            remedy = remedy_for_writing(Path(error.filename))
        complain(f"{error}. {remedy}")
        sys.exit(1)


if __name__ == "__main__":
    main()
