"""`fourseer profiles`, and the remembered profiles as other commands need them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from fourseer.cli.options import Json
from fourseer.cli.output import note, print_json, say
from fourseer.core.errors import UsageError

if TYPE_CHECKING:
    from fourseer.assistant.view import View
    from fourseer.vision.profile import Profile


def profiles(
    remove: Annotated[
        str | None,
        typer.Option("--remove", metavar="NAME", help="Stop using it. A second time deletes it."),
    ] = None,
    restore: Annotated[
        str | None,
        typer.Option("--restore", metavar="NAME", help="Bring back its earlier version."),
    ] = None,
    as_json: Json = False,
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


def remembered_profiles() -> tuple["Profile", ...]:
    from fourseer.calibration.remembered import ProfileFolder

    return ProfileFolder().load_all(lambda warning: note(f"Warning: {warning}"))


def telling_the_profile() -> Callable[["View"], None]:
    """Says which profile is in use, whenever that changes."""
    last: str | None = None

    def tell(view: "View") -> None:
        nonlocal last
        if view.profile != last:
            last = view.profile
            note(f"Reading with the profile {last}." if last else "Reading with no profile.")

    return tell
