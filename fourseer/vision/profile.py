"""What calibration learned about one set and camera."""

from dataclasses import dataclass
from pathlib import Path

from fourseer.core.files import read_document
from fourseer.game.board import Rules
from fourseer.vision.orientation import Orientation


@dataclass(frozen=True, eq=False)
class Profile:
    rules: Rules
    orientation: Orientation
    bend: float | None


def load_profile(path: Path) -> Profile:
    document = read_document(path, "profile", 1, 2_000_000)
    return Profile(
        Rules(**document["rules"]), Orientation(**document["orientation"]), document["bend"]
    )
