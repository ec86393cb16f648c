"""Options that come in sets, so that a command names each set once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fourseer.cli import engine_options, options
from fourseer.cli.output import note_if_nobody_wins
from fourseer.cli.profiles import remembered_profiles
from fourseer.core.errors import UsageError
from fourseer.game.agent import Agent
from fourseer.game.board import STANDARD, Rules
from fourseer.mcts import settings

if TYPE_CHECKING:
    from fourseer.assistant.setup import Setup
    from fourseer.mcts.advisors import AdvisorSpec, AgentSpec

AgentOption = Annotated[
    str | None,
    typer.Option(
        "--agent", metavar="NAME", help="Take the advice of a lab agent, such as alphabeta."
    ),
]


@dataclass(frozen=True)
class BoardOptions:
    profile: options.ProfileFile = None
    size: options.Size = None
    connect: options.Connect = 4
    first: options.First = None
    corners: options.Corners = None
    rotate: options.Rotate = None
    mirror: options.Mirror = False
    no_profile: options.NoProfile = False

    def __post_init__(self) -> None:
        if self.no_profile and self.profile:
            raise UsageError("--profile and --no-profile contradict each other. Leave one out.")


@dataclass(frozen=True)
class AdviceOptions:
    no_advice: options.NoAdvice = False
    side: Annotated[
        str | None, typer.Option("--for", metavar="COLOUR", help="Advise only this side.")
    ] = None
    seat: options.SeatOption = options.Seat.SAME
    level: Annotated[
        settings.Level | None,  # None lets a level that was chosen on the page stand
        typer.Option("--level", case_sensitive=False, help="How well to play.  [default: perfect]"),
    ] = None
    engine: engine_options.Engine = settings.Engine.AUTO
    time: engine_options.Time = None
    playouts: engine_options.Playouts = None
    threads: engine_options.Threads = 1
    seed: engine_options.Seed = None
    agent: AgentOption = None

    def advisor_spec(self) -> "AdvisorSpec | None":
        """None if no advice is wanted."""
        level = self.level or settings.Level.PERFECT
        chosen = settings.Settings(
            self.engine, self.time, self.playouts, self.threads, self.seed, level
        )
        if self.agent is None:
            return None if self.no_advice else chosen
        if self.no_advice:
            raise UsageError("--agent and --no-advice contradict each other. Leave one out.")
        return agent_plan(self.agent, chosen)


def agent_plan(text: str, chosen: settings.Settings) -> "AgentSpec":
    from fourseer.lab.agents.names import parse_agent
    from fourseer.mcts.advisors import AgentSpec

    if chosen != settings.Settings(time=chosen.time, seed=chosen.seed):
        raise UsageError(
            "An agent takes the engine's place, and only --time and --seed steer it. "
            "Leave out --level, --engine, --playouts, --threads, --exploration and --no-prior."
        )
    name = parse_agent(text)
    if name.kind == "human":
        raise UsageError("--agent human cannot advise. Name a program, such as alphabeta.")

    def make(rules: Rules) -> Agent:
        from fourseer.lab.agents.factory import make_agent  # slow

        return make_agent(name, rules, chosen.seed)

    return AgentSpec(make, chosen.time_cap)


def setup_from(
    board: BoardOptions, advice: AdviceOptions, recorded: "Setup | None" = None
) -> "Setup":
    """A profile supplies the size and the orientation, unless an option does.

    A recording's own set-up supplies whatever neither does. With no `recorded` set-up and no
    --profile, the reader picks from the remembered profiles.
    """
    rules, corners = (
        options.rules_from(board.size, board.connect),
        options.corners_from(board.corners),
    )
    from fourseer.assistant.setup import Setup
    from fourseer.calibration.remembered import ProfileFolder
    from fourseer.vision.setup import orientation_from

    usual = recorded or Setup()
    if board.connect == STANDARD.connect:
        rules = replace(rules, connect=usual.rules.connect)
    if not board.size:
        rules = replace(usual.rules, connect=rules.connect)
    if board.profile:
        profile, own = ProfileFolder().find(board.profile)
        profiled = replace(profile.rules, connect=rules.connect)
        if board.size and rules != profiled:
            raise UsageError(
                f"{board.profile} is for a {profiled.columns}x{profiled.rows} board. "
                "Leave out --size, or calibrate again."
            )
        rules = profiled
        usual = replace(usual, profile=profile, orientation=profile.orientation, later_profiles={})
        usual = replace(usual, remembered=(profile,) if own else ())
    elif recorded is None:
        usual = replace(usual, remembered=() if board.no_profile else remembered_profiles())
    elif (rules.columns, rules.rows) != (usual.rules.columns, usual.rules.rows):
        usual = replace(usual, profile=None, later_profiles={})
    note_if_nobody_wins(rules)
    return replace(
        usual,
        rules=rules,
        corners=corners or usual.corners,
        orientation=orientation_from(usual.orientation, board.rotate, board.mirror),
        first=board.first or usual.first,
        side=advice.side,
        stated=frozenset({"level"} if advice.level else ()),
        far_seat=advice.seat is options.Seat.OPPOSITE,
    )


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options, and gather them again."""
    groups: dict[str, Any] = {}
    own: list[inspect.Parameter] = []
    grouped: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            grouped += inspect.signature(groups[name]).parameters.values()
        else:
            own.append(parameter)
    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *grouped)]

    @functools.wraps(command)
    def gathering(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{key: values.pop(key) for key in group.__dataclass_fields__})
        command(**values)

    gathering.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathering
