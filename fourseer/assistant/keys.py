"""The window's keys for the opponent, the coach, the review and the puzzles."""

from fourseer.assistant.overlay.bar import Keys
from fourseer.assistant.screens import Command, Explain, Request, StepReview
from fourseer.assistant.view import View

COACH_HINTS: Keys = (
    ("H", "hint"),
    ("L", "level"),
    ("K", "coach"),
    ("R", "review"),
    ("G", "games"),
    ("B", "best line"),
    ("1-9", "why"),
)
PUZZLE_HINTS: Keys = (("H", "hint"), ("P", "next puzzle"))
_COMMANDS: dict[str, Command] = {
    "h": Request.HINT,
    "l": Request.NEXT_LEVEL,
    "k": Request.NEXT_COACH,
    "r": Request.REVIEW,
    "g": Request.GAMES,
    "b": Explain(None),
    "p": Request.NEXT_PUZZLE,
}
_IN_A_REVIEW: dict[str, Command] = {"left": StepReview(-1), "right": StepReview(1)}


def coach_command(key: str, view: View | None) -> Command | None:
    if view and view.diagram and key in _IN_A_REVIEW:
        return _IN_A_REVIEW[key]
    if view and view.board and key.isdigit():
        number, columns = int(key) or 10, view.board.rules.columns
        column = columns - number if view.far_seat else number - 1
        return Explain(column) if number <= columns else None
    return _COMMANDS.get(key)
