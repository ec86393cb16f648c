"""Plain `fourseer`"""

from fourseer.cli.demo import show_demo
from fourseer.cli.groups import AdviceOptions, BoardOptions, setup_from, with_groups
from fourseer.cli.live import Record, Resolution, follow_live
from fourseer.cli.match_options import MatchOptions
from fourseer.cli.options import Json
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note


@with_groups
def start(
    board: BoardOptions,
    advice: AdviceOptions,
    match: MatchOptions,
    outlets: OutletOptions,
    record: Record = None,
    resolution: Resolution = None,
    as_json: Json = False,
) -> None:
    """Follow a game through the first working camera or, with none, show the demo."""
    spec, setup = advice.advisor_spec(), match.applied(setup_from(board, advice), advice)
    from fourseer.hardware.camera import CameraError
    from fourseer.hardware.sources import open_live

    try:
        camera = open_live(None, note, resolution)
    except CameraError as error:
        note(f"{error}\nHere is the demo instead.")
        show_demo(advice, outlets, None, as_json)
    else:
        follow_live(camera, setup, spec, outlets, record, as_json)
