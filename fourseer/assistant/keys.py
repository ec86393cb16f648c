from fourseer.assistant.desktop import COACH_HINTS, PUZZLE_HINTS

__all__ = ["COACH_HINTS", "PUZZLE_HINTS"]
