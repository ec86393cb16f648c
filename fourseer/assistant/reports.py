"""A photo as the JSON object that programs read."""

from typing import Any

from fourseer.assistant.photos import PhotoResult
from fourseer.vision.events import cell_json, centres_json, centres_of, colours_json, turn_json
from fourseer.vision.reading import Reading, Status


def photo_report(source: str, study: PhotoResult) -> dict[str, Any]:
    advice = study.view.advice
    return {
        **_reading_report(source, study.reading),
        "problems": list(study.problems),
        **turn_json(study.view.settled),
        "advice": advice.to_json(study.reading.colours.names) if advice else None,
    }


def failed_photo_report(source: str, message: str) -> dict[str, Any]:
    return {
        **_reading_report(source, Reading(Status.NO_BOARD)),
        "status": "error",
        "error": message,
        "problems": [message],
        **turn_json(None),
        "advice": None,
    }


def _reading_report(source: str, reading: Reading) -> dict[str, Any]:
    return {
        "source": source,
        "status": str(reading.status),
        "board": list(reading.board.rows) if reading.board else None,
        "colours": colours_json(reading.colours) if reading.board else None,
        "confidence": round(float(reading.confidence), 4),
        "corners": reading.grid.corners.astype(float).round(1).tolist() if reading.grid else None,
        "centres": centres_json(centres_of(reading.grid)),
        "doubtful": [cell_json(cell) for cell in reading.doubtful],
        "turned": reading.turned,
        "other_boards": reading.other_boards,
        "profile": reading.profile,
    }
