from django.conf import settings
from django.http import HttpRequest

LOCAL_ADDRESS = "http://127.0.0.1:8000"  # where `serve` listens unless told otherwise


def absolute_url(request: HttpRequest | None, path: str) -> str:
    """Under CRAZY8_URL, or else under the address that was asked for. A command has no request."""
    if request and not settings.SITE_URL:
        return request.build_absolute_uri(path)
    return (settings.SITE_URL or LOCAL_ADDRESS) + path
