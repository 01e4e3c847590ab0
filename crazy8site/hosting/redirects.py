"""Follows a form's redirect on the server, which saves a phone a round trip.

navigation.js asks for it with ``X-Follow``, and is told the address in ``X-Followed-To``. Django answers
two whole requests, just as if the browser had sent both.
"""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import unquote, urlsplit

from django.http import parse_cookie

Headers = list[tuple[bytes, bytes]]


async def follow(
    serve: Callable[[Any, bytes, Any], Awaitable[None]], scope: Any, body: bytes, send: Any
) -> None:
    """``serve`` takes a scope, a body and a function to send its answer to."""
    if scope["method"] != "POST" or b"x-follow" not in dict(scope["headers"]):
        return await serve(scope, body, send)
    answer: list[Any] = []

    async def keep(message: Any) -> None:
        answer.append(message)

    await serve(scope, body, keep)
    headers = [(name.lower(), value) for name, value in answer[0]["headers"]]
    location = dict(headers).get(b"location", b"")
    if answer[0]["status"] != HTTPStatus.FOUND or not location.startswith(b"/") or location.startswith(b"//"):
        for message in answer:
            await send(message)
        return None
    new_cookies = [header for header in headers if header[0] == b"set-cookie"]

    async def send_page(message: Any) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*new_cookies, *message["headers"], (b"x-followed-to", location)]
        await send(message)

    return await serve(_get(scope, location.decode(), new_cookies), b"", send_page)


def _get(form: Any, location: str, new_cookies: Headers) -> Any:
    cookies = parse_cookie(dict(form["headers"]).get(b"cookie", b"").decode("latin-1"))
    for _name, line in new_cookies:
        cookies |= {name: cookie.value for name, cookie in SimpleCookie(line.decode("latin-1")).items()}
    header = "; ".join(
        f"{name}={SimpleCookie().value_encode(value)[1]}" for name, value in cookies.items() if value
    )
    headers = [
        one for one in form["headers"] if one[0] not in (b"cookie", b"content-length", b"content-type")
    ]
    address = urlsplit(location)
    return form | {
        "method": "GET",
        "path": unquote(address.path),
        "raw_path": address.path.encode(),
        "query_string": address.query.encode(),
        "headers": [*headers, (b"cookie", header.encode("latin-1"))],
    }
