"""The preferences that were chosen on the page, kept for the next start."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Literal

from fourseer.coach.match import CoachMode
from fourseer.core import documents
from fourseer.core.errors import InputError
from fourseer.core.files import data_folder
from fourseer.game.record import checked_name
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.mcts.settings import Engine, Level, Settings
from fourseer.session.setup import Choose, Preferences, Setup


class StoredPreferences(documents.Document):
    KIND, LIMIT = "page-settings", 10_000
    REMEDY = "Choose any setting on the page, and it is made again."

    level: str = Level.PERFECT
    side: Literal["X", "O"] | None = None
    play: Literal["X", "O"] | None = None
    coach: str = CoachMode.OFF
    hide_hints: bool = False
    names: dict[Literal["X", "O"], str] = {}  # noqa: RUF012


def applied(chosen: Preferences, setup: Setup, spec: AdvisorSpec) -> tuple[Setup, AdvisorSpec]:
    """Each fills in for an option that was not given, and contradicts none that was."""
    given = setup.preferences
    roles = given if given.side or given.play else chosen
    coach = given.coach if "coach" in setup.stated else chosen.coach
    names = given.names or chosen.names
    if "level" not in setup.stated and isinstance(spec, Settings) and spec.engine != Engine.SOLVER:
        spec = replace(spec, level=chosen.level or spec.level)
    preferences = Preferences(given.level, roles.side, roles.play, coach, chosen.hide_hints, names)
    return replace(setup, preferences=preferences), spec


def settings_path() -> Path:
    return data_folder() / "page-settings.json"


def load_settings(path: Path) -> Preferences:
    if not path.exists():
        return Preferences()
    stored = documents.load(path, StoredPreferences)
    with documents.checking(path, StoredPreferences):
        level, coach = Level(stored.level.strip().lower()), CoachMode(stored.coach.strip().lower())
        names = {str(mark): checked_name(name) for mark, name in stored.names.items()}
    return Preferences(level, stored.side, stored.play, coach, stored.hide_hints, names)


def remember(choice: Choose, path: Path) -> None:
    """The file is read afresh, so it keeps what an option has overruled for this run only."""
    documents.check_replaceable(path, StoredPreferences)
    try:
        chosen = load_settings(path)
    except InputError:
        chosen = Preferences()
    documents.save(path, StoredPreferences(**asdict(chosen.after(choice))))
