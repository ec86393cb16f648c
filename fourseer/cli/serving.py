"""Starts the page, and tells the user where it is."""

from contextlib import ExitStack

from fourseer.assistant.saved_games import SavedGames
from fourseer.assistant.web.access import grant_access
from fourseer.assistant.web.certificate import tls_context
from fourseer.assistant.web.listener import bind
from fourseer.assistant.web.screen import WebScreen
from fourseer.assistant.web.server import serving
from fourseer.assistant.web.site import Site
from fourseer.cli.outlet_options import OutletOptions
from fourseer.cli.output import note
from fourseer.hardware.phone import PhoneCamera

_CERTIFICATE = (
    "The phone will warn once that the connection is not private, because Fourseer made its own "
    "certificate. Choose Advanced or Show Details, and go on to the page."
)


def start_page(stack: ExitStack, site: Site, options: OutletOptions) -> WebScreen:
    is_phone, data = isinstance(site.source, PhoneCamera), SavedGames().folder.parent
    lan = options.lan
    listener = stack.enter_context(bind(lan, options.port))
    port = listener.getsockname()[1]
    access = grant_access(data, port, secure=is_phone) if lan else None
    tls = tls_context(data) if lan else None
    screen = stack.enter_context(serving(site, listener, access.token if access else None, tls))
    if access:
        note(access.invitation())
    else:
        note(f"The page is at http://127.0.0.1:{port}/ (add --lan to open it from a phone).")
    if is_phone:
        note(_CERTIFICATE)
    return screen
