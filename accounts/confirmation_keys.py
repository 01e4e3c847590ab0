"""The key in a link that confirms an email address.

allauth's own signs the row's id alone. After a restore of an older backup, that id may be another address's.
"""

from allauth.account import app_settings as allauth_settings
from allauth.account.models import EmailAddress
from django.core import signing
from django.utils.crypto import salted_hmac

from .person_keys import person_key

_SALT = "confirm_email"


def confirmation_key(address: EmailAddress) -> str:
    return signing.dumps([address.pk, _fingerprint(address)], salt=_SALT)


def address_to_confirm(key: str) -> EmailAddress | None:
    """Unlike allauth's lookup, this also finds an address that the link has already confirmed."""
    lifetime = allauth_settings.EMAIL_CONFIRMATION_EXPIRE_DAYS * 24 * 3600
    try:
        pk, fingerprint = signing.loads(key, salt=_SALT, max_age=lifetime)
    except signing.BadSignature:
        return None
    address = EmailAddress.objects.select_related("user").filter(pk=pk).first()
    return address if address and _fingerprint(address) == fingerprint else None


def _fingerprint(address: EmailAddress) -> str:
    return salted_hmac(_SALT, f"{person_key(address.user)} {address.email}").hexdigest()[:16]
