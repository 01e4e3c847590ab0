"""What a browser says about itself, as far as is needed to tell a person's devices apart."""

from django.http import HttpRequest

# Each is a name and the text that gives it away. The first match wins, since most also claim to be Safari.
_SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "Chromebook": "CrOS"}
_SYSTEMS |= {"Windows": "Windows", "Mac": "Macintosh", "Linux": "Linux"}
_APPS = {"Instagram": "Instagram", "Messenger": "Messenger|Orca-Android", "Facebook": "FBAN|FB_IAB"}
_BROWSERS = {"Edge": "Edg", "Firefox": "Firefox|FxiOS", "Chrome": "Chrome|CriOS", "Safari": "Safari"}


def device_name(request: HttpRequest) -> str:
    return " · ".join(filter(None, [_first(_SYSTEMS, request), _first(_APPS | _BROWSERS, request)]))


def enclosing_app(request: HttpRequest) -> str:
    """The app in whose own browser the site is open, if any. Such a browser has its own cookies."""
    return _first(_APPS, request)


def is_ios(request: HttpRequest) -> bool:
    return _first(_SYSTEMS, request) in ("iPhone", "iPad")


def _first(signs: dict[str, str], request: HttpRequest) -> str:
    agent = request.headers.get("User-Agent", "")
    return next((name for name, texts in signs.items() if any(t in agent for t in texts.split("|"))), "")
