"""What `live`, `replay` and `demo` share: putting the loop together and printing its events."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from fourseer.assistant.captions import advice_caption, position_caption, sentences
from fourseer.assistant.coach import Advised, Coach
from fourseer.assistant.desktop import DesktopScreen
from fourseer.assistant.loop import STILL_SECONDS, Loop, Outlets
from fourseer.assistant.overlay import Overlay
from fourseer.assistant.reports import event_report
from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.session import Session
from fourseer.assistant.setup import Setup
from fourseer.assistant.tape import Tape
from fourseer.assistant.view import View
from fourseer.cli.output import note, print_json, progress_bar, say
from fourseer.game.notation import format_moves
from fourseer.hardware.base import Source
from fourseer.hardware.recording import Recorder
from fourseer.hardware.video import writing_video
from fourseer.hardware.window import Window
from fourseer.mcts.settings import Settings
from fourseer.vision.events import BoardFound, BoardLost, Event, Settled, Warned


@dataclass
class Watched:
    """The first and last settled boards, and how many parts of the source were unreadable."""

    first: Settled | None = None
    last: Settled | None = None
    faults: int = 0


def watch(
    source: Source,
    setup: Setup,
    settings: Settings | None,
    *,
    as_json: bool,
    window: bool,
    patient: bool,
    out: Path | None = None,
    saved_games: SavedGames | None = None,
    record: Path | None = None,
) -> Watched:
    """Run the loop on `source`, and close it."""
    watched = Watched()

    def announce(event: Event) -> None:
        if isinstance(event, Settled):
            watched.first, watched.last = watched.first or event, event
        if as_json:
            print_json(event_report(event))
        elif words := _in_words(event, setup.far_seat):
            say(words)

    with ExitStack() as stack:
        stack.enter_context(source)
        coach = None
        if settings:
            coach = stack.enter_context(Coach(settings, setup.rules, setup.side))
        stack.callback(source.close)  # first, since the engine may take a while to stop
        screens = [DesktopScreen(stack.enter_context(Window()), source.is_live)] if window else []
        each_frame = [_video_outlet(stack, out, source)] if out else []
        if not window and not source.is_live:
            advance = stack.enter_context(progress_bar(source.name, source.length))
            each_frame.append(lambda view: advance())
        clips = saved_games.folder.parent if saved_games and window else None
        tape = Tape(Recorder(record) if record else None, clips)
        outlets = Outlets(announce, note, screens, (), each_frame, saved_games, tape)
        loop = Loop(source, Session(setup, coach), outlets, patient)
        loop.run()
    watched.faults = loop.faults
    if out:
        note(f"Wrote {out}")
    return watched


def _video_outlet(stack: ExitStack, path: Path, source: Source) -> Callable[[View], None]:
    writer = stack.enter_context(writing_video(path, source.fps or 1 / STILL_SECONDS))
    overlay = Overlay()
    return lambda view: writer.write(overlay.draw(view), view.time)


def _in_words(event: Event, far_seat: bool) -> str | None:
    match event:
        case Settled(position=position, board=board):
            words = str(position_caption(event)) if position else "The board changed."
            if position and position.moves:
                last = board.rules.columns - 1
                moves = [last - move if far_seat else move for move in position.moves]
                words = f"{format_moves(moves, board.rules)}  {words}"
            elif board.count():
                words += "".join(f"\n{'':13}{' '.join(row)}" for row in board.rows)
        case Advised():
            words = str(advice_caption(event.advice, event.settled, far_seat))
        case Warned():
            words = f"Warning: {event.message.rstrip('.')}."
        case BoardLost():
            words = sentences("Can't see the board", event.reason)
        case BoardFound():
            words = "The board is back."
        case _:
            return None  # the position has said that the game is over
    when = f"picture {event.frame + 1}" if event.time is None else f"{event.time:.1f} s"
    return f"{when:>11}  {words}"
