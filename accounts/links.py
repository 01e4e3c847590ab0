"""Links for other people to open. One to localhost would lead each of them to their own device."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from .addresses import is_local, last_listener


def absolute_url(request: HttpRequest | None, path: str) -> str:
    """Under an address that others can reach. Without one, ``why_unreachable`` has the sentence to show.

    A command has no request.
    """
    return _best_origin(request) + path


def why_unreachable(request: HttpRequest | None) -> str:
    """Why ``absolute_url`` works only on this computer, and the cure. Empty if others can open it."""
    if settings.SITE_URL or not is_local(urlsplit(_best_origin(request)).hostname or ""):
        return ""
    if last_listener().is_on_every_network:
        return _("Only this computer can open the site. To let others in, connect it to their network.")
    return _("Only this computer can open the site. To let others in, start it again with --host 0.0.0.0")


def browser_origin(request: HttpRequest) -> str:
    """The address at which this browser has the site open."""
    return settings.SITE_URL or f"{request.scheme}://{request.get_host()}"


def _best_origin(request: HttpRequest | None) -> str:
    if settings.SITE_URL:
        return settings.SITE_URL
    asked = browser_origin(request) if request else ""
    if asked and not is_local(urlsplit(asked).hostname or ""):
        return asked
    listener = last_listener()
    if listener.site_url and not request:
        return listener.site_url
    return next(iter(listener.network_origins), asked or listener.local_origin)
