"""`fourseer profiles`"""

from typing import Annotated

import typer

from fourseer.cli.options import JsonOption
from fourseer.cli.output import note, print_json, say
from fourseer.core.errors import UsageError


def profiles(
    remove: Annotated[
        str | None,
        typer.Option("--remove", metavar="NAME", help="Stop using it. A second time deletes it."),
    ] = None,
    restore: Annotated[
        str | None,
        typer.Option("--restore", metavar="NAME", help="Bring back its earlier version."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the remembered profiles, remove one or restore one."""
    if remove is not None and restore is not None:
        raise UsageError("--remove and --restore contradict each other. Leave one out.")
    from fourseer.calibration.remembered import ProfileFolder, listing

    folder = ProfileFolder()
    if remove is not None:
        note(folder.remove(remove))
    if restore is not None:
        note(f"The profile {folder.restore(restore).name} is as it was before.")
    entries = listing(folder)
    for entry in entries:
        if as_json:
            print_json(entry.to_json())
        else:
            say(f"{entry.name:<16} {entry.summary}")
    if not entries:
        note("No profile is remembered. `fourseer calibrate` makes one, and so does teaching.")
