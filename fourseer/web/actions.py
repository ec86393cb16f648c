"""From the JSON that is posted to /api/control to the loop's commands."""

from fourseer.app.server.guards import Refusal
from fourseer.app.server.site import NoCamera, Site
from fourseer.coach.match import CoachMode
from fourseer.game.board import Player, Rules
from fourseer.game.record import checked_name
from fourseer.hardware.base import CellCorrection, Confirm, NewGame, TurnFlip, Undo
from fourseer.mcts.settings import Level
from fourseer.session.commands import (
    Command,
    Controls,
    Explain,
    HideHints,
    Request,
    SetCoach,
    SetLevel,
    SetName,
    SetPaused,
    SetPlay,
    SetSide,
    Setting,
)
from fourseer.session.view import View

_PLAIN: dict[str, Command] = {
    "flip_turn": TurnFlip(),
    "new_game": NewGame(),
    "undo": Undo(),
    "confirm": Confirm(),
    "hint": Request.HINT,
    "next_puzzle": Request.NEXT_PUZZLE,
    "best_line": Explain(None),
    "pause": Request.PAUSE,
    "step": Request.STEP,
    "save_clip": Request.SAVE_CLIP,
    "next_camera": Request.NEXT_CAMERA,
}
_FOR_FILES = (Request.PAUSE, Request.STEP, SetPaused(True), SetPaused(False))
_FOR_CAMERAS = (
    Request.SAVE_CLIP,
    Request.NEXT_CAMERA,
    Request.START_RECORDING,
    Request.STOP_RECORDING,
)


def command_from(fields: object, site: Site, view: View | None, controls: Controls) -> Command:
    command, coaching = _parse(fields, site.rules_in(view)), controls.coaching
    if isinstance(site.source, NoCamera):
        raise Refusal(409, "There is no camera. Start Fourseer with `fourseer live` to play.")
    if site.puzzles_on_board and command in (Request.HINT, Request.NEXT_PUZZLE):
        return command
    if command is Request.NEXT_PUZZLE:
        raise Refusal(409, "No puzzle is on the board. Start Fourseer with `fourseer practise`.")
    if command in (_FOR_FILES if site.source.is_live else _FOR_CAMERAS):
        needed = "a replay" if site.source.is_live else "a camera"
        raise Refusal(409, f"That works only with {needed}.")
    if command is Request.HINT or isinstance(command, Setting | Explain):
        if coaching is None:
            raise Refusal(409, "No advice is being given. Start Fourseer without --no-advice.")
        if isinstance(command, SetLevel) and coaching.level is None:
            raise Refusal(409, "An agent has no levels. Start Fourseer without --agent.")
    return command


def _counts(number: int, most: int) -> bool:
    """Python takes JSON's true for 1."""
    return not isinstance(number, bool) and 1 <= number <= most


def _parse(fields: object, rules: Rules) -> Command:
    match fields:
        case {"action": "pause", "value": paused} if paused is not None:
            if isinstance(paused, bool):
                return SetPaused(paused)
            raise Refusal(400, "Give a value of true or false, or none to toggle.")
        case {"action": str(name)} if name in _PLAIN:
            return _PLAIN[name]
        case {"action": "level", "value": str(level)} if level in tuple(Level):
            return SetLevel(level)
        case {"action": "side", "value": ("X" | "O" | None) as side}:
            return SetSide(side)
        case {"action": "play", "value": ("X" | "O" | None) as colour}:
            return SetPlay(colour)
        case {"action": "coach", "value": str(mode)} if mode in tuple(CoachMode):
            return SetCoach(CoachMode(mode))
        case {"action": "name", "player": ("X" | "O") as player, "value": str(name)}:
            return SetName(Player(player), name.strip() and checked_name(name))
        case {"action": "explain", "column": int(column)} if _counts(column, rules.columns):
            return Explain(column - 1)
        case {"action": "hide_hints", "value": bool(hidden)}:
            return HideHints(hidden)
        case {"action": "record", "value": bool(on)}:
            return Request.START_RECORDING if on else Request.STOP_RECORDING
        case {"action": "correct", "row": int(row), "column": int(column), **rest}:
            if (value := rest.get("value")) not in (None, "X", "O", "."):
                raise Refusal(400, 'Give a value of "X", "O" or "." for empty, or none.')
            if _counts(row, rules.rows) and _counts(column, rules.columns):
                return CellCorrection(row - 1, column - 1, value)
            raise Refusal(
                400, f"Give a row of 1 to {rules.rows} and a column of 1 to {rules.columns}."
            )
    raise Refusal(
        400,
        f"Give an action: {', '.join(_PLAIN)}; level, with a value of {', '.join(Level)}; "
        f"side or play, with X, O or null; coach, with {', '.join(CoachMode)}; "
        "name, with a player and a value; explain, with a column; "
        "hide_hints or record, with true or false; "
        "or correct, with a row, a column and, if you like, a value.",
    )
