"""The settings that were chosen on the page, kept for the next start."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from fourseer.coach.match import CoachMode
from fourseer.core.errors import InputError, UsageError
from fourseer.core.files import check_replaceable, data_folder, read_document, write_document
from fourseer.game.record import checked_name
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.mcts.settings import Engine, Level, Settings
from fourseer.session.commands import (
    HideHints,
    SetCoach,
    SetLevel,
    SetName,
    SetPlay,
    SetSide,
    Setting,
)
from fourseer.session.setup import Setup

_KIND, _VERSION, _LIMIT = "page-settings", 1, 10_000


@dataclass(frozen=True)
class PageSettings:
    """`side`, `play` and the keys of `names` are the letters X and O."""

    level: str = Level.PERFECT
    side: str | None = None
    play: str | None = None
    coach: CoachMode = CoachMode.OFF
    hide_hints: bool = False
    names: Mapping[str, str] = field(default_factory=dict)

    def after(self, setting: Setting) -> "PageSettings":
        match setting:
            case SetLevel(level):
                return replace(self, level=level)
            case SetSide(side):
                return replace(self, side=side)
            case SetPlay(colour):
                return replace(self, play=colour)
            case SetCoach(mode):
                return replace(self, coach=mode)
            case HideHints(hidden):
                return replace(self, hide_hints=hidden)
            case SetName(player, name):
                names = {**self.names, str(player): name}
                return replace(self, names={mark: one for mark, one in names.items() if one})

    def applied(self, setup: Setup, spec: AdvisorSpec) -> tuple[Setup, AdvisorSpec]:
        """Each setting fills in for an option that was not given, and contradicts none that was."""
        if setup.side is None and setup.play is None:
            setup = replace(setup, side=self.side, play=self.play)
        if "coach" not in setup.stated:
            setup = replace(setup, coach_mode=self.coach)
        is_open = "level" not in setup.stated
        if is_open and isinstance(spec, Settings) and spec.engine != Engine.SOLVER:
            spec = replace(spec, level=self.level)
        return replace(setup, hide_hints=self.hide_hints, people=setup.people or self.names), spec


def settings_path() -> Path:
    return data_folder() / "page-settings.json"


def load_settings(path: Path) -> PageSettings:
    if not path.exists():
        return PageSettings()
    stored, settings = read_document(path, _KIND, _VERSION, _LIMIT), PageSettings()
    for name in (one.name for one in fields(settings) if one.name in stored):
        try:
            settings = replace(settings, **{name: _parsed(name, stored[name])})
        except (ValueError, UsageError) as error:
            raise InputError(
                f"{path} is damaged: its {name} cannot be {stored[name]!r:.60}. "
                "Choose any setting on the page, and it is made again."
            ) from error
    return settings


def _parsed(name: str, value: object) -> Any:
    match name, value:
        case "level", str(level):
            return Level(level.strip().lower())
        case "coach", str(mode):
            return CoachMode(mode.strip().lower())
        case ("side" | "play", "X" | "O" | None) | ("hide_hints", bool()):
            return value
        case "names", dict(names) if set(names) <= {"X", "O"}:
            return {mark: checked_name(one) for mark, one in names.items()}
    raise ValueError


def remember(setting: Setting, path: Path) -> None:
    """The file is read afresh, so it keeps what an option has overruled for this run only."""
    check_replaceable(path, _KIND, _VERSION)
    try:
        settings = load_settings(path)
    except InputError:
        settings = PageSettings()
    write_document(path, _KIND, _VERSION, asdict(settings.after(setting)))
