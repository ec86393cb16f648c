"""Events and photos as the JSON objects that programs read."""

from typing import Any

from fourseer.assistant.coach import Advised
from fourseer.assistant.photos import Study
from fourseer.game.board import Cell
from fourseer.game.notation import format_moves
from fourseer.vision.events import BoardFound, BoardLost, Event, GameOver, Settled, Warned
from fourseer.vision.reading import Colours


def event_report(event: Event) -> dict[str, Any]:
    name, fields = _named_fields(event)
    time = None if event.time is None else round(event.time, 3)
    return {"event": name, "frame": event.frame, "time": time, **fields}


def photo_report(source: str, study: Study) -> dict[str, Any]:
    reading, advice = study.reading, study.view.advice
    return {
        "source": source,
        "status": str(reading.status),
        "board": list(reading.board.rows) if reading.board else None,
        "colours": _names(reading.colours) if reading.board else None,
        "confidence": round(float(reading.confidence), 4),
        "corners": reading.grid.corners.astype(float).round(1).tolist() if reading.grid else None,
        "doubtful": [cell_report(cell) for cell in reading.doubtful],
        "problems": list(study.problems),
        **_turn(study.view.settled),
        "advice": advice.to_json(reading.colours.names) if advice else None,
    }


def failed_photo_report(source: str, message: str) -> dict[str, Any]:
    return {
        "source": source,
        "status": "error",
        "error": message,
        "board": None,
        "colours": None,
        "confidence": 0.0,
        "corners": None,
        "doubtful": [],
        "problems": [message],
        **_turn(None),
        "advice": None,
    }


def _named_fields(event: Event) -> tuple[str, dict[str, Any]]:
    match event:
        case Settled(board=board, position=position):
            moves = position.moves if position else None
            return "position", {
                "board": list(board.rows),
                "colours": _names(event.colours),
                **_turn(event),
                "moves": None if moves is None else format_moves(moves, board.rules),
                "problems": list(event.problems),
            }
        case Advised():
            return "advice", event.advice.to_json(event.settled.colours.names)
        case Warned():
            return "warning", {"message": event.message}
        case GameOver(winner=winner, line=line):
            return "game_over", {
                "winner": winner,
                "line": line and [cell_report(cell) for cell in line],
            }
        case BoardLost():
            return "board_lost", {"reason": event.reason}
        case BoardFound():
            return "board_found", {}
    raise TypeError(f"no report for {event}")


def _turn(settled: Settled | None) -> dict[str, Any]:
    return {
        "first": settled.first if settled else None,
        "to_move": settled.position.to_move if settled and settled.position else None,
        "turn_assumed": bool(settled and settled.turn_assumed),
    }


def _names(colours: Colours) -> dict[str, str]:
    return {str(player): name for player, name in colours.names.items()}


def cell_report(cell: Cell) -> dict[str, int]:
    """Both count from 1, and rows from the top as in `board`."""
    return {"row": int(cell[0]) + 1, "column": int(cell[1]) + 1}
