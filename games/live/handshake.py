"""What a socket's opening request says about it."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings
from django.http import parse_cookie


class Handshake(NamedTuple):
    from_our_page: bool
    session_key: str | None
    language: str
    page_version: str
    address: str  # the client's, on the network


def is_outdated(page_version: str | None) -> bool:
    """A page from before an upgrade may not understand our answers, nor we its requests, so it reloads."""
    return page_version != settings.PAGE_VERSION


def read_handshake(scope: Mapping[str, Any]) -> Handshake:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    query = dict(parse_qsl(scope["query_string"].decode("latin-1")))
    language = query.get("language", "")
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
    return Handshake(
        from_our_page=_is_our_origin(headers.get("origin", ""), headers.get("host", "")),
        session_key=session_key if session_key.isalnum() else None,  # a quoted cookie can spell a NUL
        language=language if language in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE,
        page_version=query.get("version", ""),
        address=_client_address(headers.get("x-forwarded-for", ""), scope["client"]),
    )


def _is_our_origin(origin: str, host: str) -> bool:
    """Channels' validator goes by ALLOWED_HOSTS, which on a home network allows everything."""
    if settings.SITE_URL:
        usual_port = ":443" if settings.SITE_URL.startswith("https:") else ":80"
        return origin == settings.SITE_URL.removesuffix(usual_port)  # browsers leave it out
    try:
        return bool(host) and urlsplit(origin).netloc == host
    except ValueError:
        return False


def _client_address(forwarded: str, peer: list[Any] | None) -> str:
    """Counted from the right, as allauth does: a client can write anything on the left."""
    hops, proxies = forwarded.split(","), settings.ALLAUTH_TRUSTED_PROXY_COUNT
    if forwarded and proxies:
        return hops[-proxies:][0].strip()  # the first, if there are fewer hops than proxies
    return str(peer[0]) if peer else ""
