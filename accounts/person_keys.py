"""Addresses that lead to one person whatever they are called now.

A key is the user's id, signed so that nobody can go through the ids to collect names. The signature also
covers the moment they joined, because ids are given out again after an older backup is restored.
"""

import re

from django.core.signing import Signer
from django.utils.crypto import constant_time_compare

from .models import User

_KEY = re.compile(r"([0-9]{1,18}):[-\w]{43}", re.ASCII)


def person_key(user: User) -> str:
    """It is longer than any handle, so it can stand in a handle's place in an address."""
    joined = user.date_joined.isoformat(timespec="milliseconds")  # which is all that a JSON dump keeps
    return Signer(salt=f"person who joined at {joined}").sign(str(user.pk))


def person_with(key: str) -> User | None:
    user = User.objects.filter(pk=found[1]).first() if (found := _KEY.fullmatch(key)) else None
    return user if user and constant_time_compare(key, person_key(user)) else None
