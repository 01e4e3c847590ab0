"""Addresses that lead to one person whatever they are called now, for reporting and blocking.

A key is the user's id, signed so that nobody can go through the ids to collect names.
"""

from django.core.signing import BadSignature, Signer


def person_key(user_id: int) -> str:
    """It is longer than any handle, so it can stand in a handle's place in an address."""
    return Signer(salt="person").sign(str(user_id))


def user_id_in(key: str) -> int | None:
    try:
        return int(Signer(salt="person").unsign(key))
    except BadSignature:
        return None
