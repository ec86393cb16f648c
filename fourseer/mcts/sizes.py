"""How much memory the engine takes, which depends on how much there is. Light to import."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_MIB = 1 << 20
# Up to this much memory: the solver's table and the MCTS trees, in MiB.
_TIERS = ((768 * _MIB, 8, 8), (1536 * _MIB, 32, 16), (sys.maxsize, 64, 40))


class Sizes(NamedTuple):
    """In bytes. `memory` is what the process may use, or None where the system does not say."""

    memory: int | None
    table: int
    trees: int

    def __str__(self) -> str:
        memory = f"for {self.memory // _MIB:,} MiB of memory" if self.memory else "as on any laptop"
        return (
            f"a table of {self.table // _MIB} MiB and trees of {self.trees // _MIB} MiB, {memory}"
        )


@cache
def table_sizes() -> Sizes:
    return sizes_for(min([*_machine_limits(), *cgroup_limits(Path("/"))], default=None))


def sizes_for(memory: int | None) -> Sizes:
    _, table, trees = next(tier for tier in _TIERS if (memory or sys.maxsize) <= tier[0])
    return Sizes(memory, table * _MIB, trees * _MIB)


def cgroup_limits(root: Path) -> Iterator[int]:
    """What a container or a systemd unit allows. A limit on any group above ours counts too."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if "memory" in controllers.split(","):
            mount, names = "sys/fs/cgroup/memory", ["memory.limit_in_bytes"]
        elif not controllers:
            mount, names = "sys/fs/cgroup", ["memory.max", "memory.high"]
        else:
            continue
        own = Path(group.lstrip("/"))
        for path in (root / mount / each / name for each in (own, *own.parents) for name in names):
            with suppress(OSError, ValueError):  # no limit reads "max", or nearly 2**63
                if (limit := int(path.read_text())) < 2**62:
                    yield limit


def _machine_limits() -> Iterator[int]:
    if sys.platform == "win32":  # which needs gigabytes to run at all
        return
    import resource

    yield os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_RSS):
        if (limit := resource.getrlimit(kind)[0]) > 0:
            yield limit
