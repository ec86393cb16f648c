"""The remembered profiles, described for a person or a program."""

from dataclasses import asdict, dataclass
from typing import Any

from fourseer.calibration.judging import counted
from fourseer.calibration.remembered import ProfileFolder
from fourseer.core.errors import InputError


@dataclass(frozen=True)
class Entry:
    name: str
    summary: str
    earlier: int  # versions that can be restored
    removed: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def listing(folder: ProfileFolder) -> list[Entry]:
    entries = []
    for name in folder.names():
        earlier = len(folder.earlier(name))
        versions = f"; {earlier} earlier version{'s' * (earlier > 1)}" if earlier else ""
        try:
            profile = folder.load(name)
        except InputError as error:
            entries.append(Entry(name, str(error), earlier))
            continue
        colours, rules, examples = profile.colours, profile.rules, profile.examples
        summary = (
            f"{colours.x.name} and {colours.o.name}, {rules.columns}x{rules.rows}; "
            f"{counted(len(examples))}, {sum(one.taught for one in examples)} taught{versions}"
        )
        entries.append(Entry(name, summary, earlier))
    for name in folder.removed():
        entries.append(Entry(name, "removed", len(folder.earlier(name)), removed=True))
    return entries
