"""One request to a browser maker's push service: RFC 8030, encrypted by RFC 8291, signed by RFC 8292."""

import re
import time
from base64 import urlsafe_b64encode
from functools import lru_cache
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.http import parse_http_date_safe

from accounts.models import PushSubscription

TIMEOUT = 10  # seconds
LONGEST_ENDPOINT = 2000
LONGEST_TTL = 28 * 24 * 3600  # Google refuses more
HOUR = 3600


class Answer(NamedTuple):
    status: int  # 0 if none came
    retry_after: float | None = None  # seconds


def service_of(endpoint: str) -> str:
    """The origin of the known push service that this address belongs to, or nothing."""
    found = re.fullmatch(rf"(?P<origin>{settings.PUSH_SERVICES})(:443)?/[!-~]+", endpoint)
    return found["origin"] if found and len(endpoint) <= LONGEST_ENDPOINT else ""


def public_key() -> str:
    """As a browser wants it for a subscription."""
    point = _private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def _private_key() -> ec.EllipticCurvePrivateKey:
    """It follows from the secret key, which every process shares and every backup holds."""
    secret = salted_hmac("vapid", "", algorithm="sha256").digest()
    return _key_from(secret[:31])  # 31 bytes always lie below the curve's order


@lru_cache(maxsize=1)
def _key_from(secret: bytes) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(secret) + 1, ec.SECP256R1())


@lru_cache(maxsize=64)
def _authorization(service: str, site_host: str, hour: int) -> str:
    """Apple asks for at most one new token an hour. A token may last a day at most."""
    from py_vapid import Vapid

    claims = {"aud": service, "sub": f"https://{site_host}", "exp": (hour + 12) * HOUR}
    return str(Vapid(_private_key(), conf={"no-strict": True}).sign(claims)["Authorization"])


def send(subscription: PushSubscription, message: str, seconds_to_live: int) -> Answer:
    """It makes no query. There is no Topic header, since Apple refuses some that the RFC allows."""
    import requests  # these take a quarter of a second to import, and many sites never push
    from pywebpush import WebPusher

    if not (service := service_of(subscription.endpoint)):
        return Answer(410)
    address = {
        "endpoint": subscription.endpoint,
        "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth},
    }
    authorization = _authorization(service, subscription.site_host, int(time.time() // HOUR))
    headers = {"Authorization": authorization, "Urgency": "high"}
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            response = WebPusher(address, session).send(
                message, headers, min(seconds_to_live, LONGEST_TTL), timeout=TIMEOUT
            )
        except requests.RequestException as error:
            return Answer(0 if error.response is None else error.response.status_code)
    return Answer(response.status_code, _seconds_in(response.headers.get("Retry-After", "")))


def _seconds_in(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch("[0-9]{1,9}", retry_after):
        return int(retry_after)
    return moment - time.time() if (moment := parse_http_date_safe(retry_after)) else None
