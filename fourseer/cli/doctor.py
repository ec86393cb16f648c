"""`fourseer doctor`"""

from contextlib import suppress
from dataclasses import asdict

import typer

from fourseer.cli.options import Json
from fourseer.cli.output import note, print_json, say
from fourseer.core.errors import FourseerError


def doctor(as_json: Json = False) -> None:
    """Check this set-up, and say what to do about each problem."""
    from fourseer.assistant.doctor import Health, findings
    from fourseer.assistant.saved_games import SavedGames
    from fourseer.assistant.web.access import load_access

    data, failed = SavedGames().folder.parent, False
    for finding in findings(data, note):
        failed |= finding.health is Health.PROBLEM
        if as_json:
            print_json(asdict(finding))
        else:
            say(f"{finding.health:<8} {finding.subject:<14} {finding.detail}")
    with suppress(FourseerError):  # which was among the findings
        if not as_json and (access := load_access(data)):
            say(f"\n{access.invitation()}")
    if failed:
        raise typer.Exit(1)
