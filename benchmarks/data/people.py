import secrets

from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session

from accounts.models import User
from games.people import programs


def new_users(count: int) -> list[User]:
    """They have no password, since hashing one takes a good part of a second."""
    first = User.objects.count()
    names = [f"player{number}" for number in range(first, first + count)]
    return User.objects.bulk_create(
        User(username=name, name_key=name, name_skeleton=name, password="!") for name in names
    )


def sign_in(users: list[User]) -> list[str]:
    """A session key for each."""
    store = SessionStore()
    sessions = Session.objects.bulk_create(
        Session(
            session_key=secrets.token_hex(16),
            expire_date=store.get_expiry_date(),
            session_data=store.encode(
                {
                    SESSION_KEY: str(user.pk),
                    BACKEND_SESSION_KEY: "django.contrib.auth.backends.ModelBackend",
                    HASH_SESSION_KEY: user.get_session_auth_hash(),
                }
            ),
        )
        for user in users
    )
    return [session.session_key for session in sessions]


def signed_in(count: int) -> list[str]:
    return sign_in(new_users(count))


def with_password(name: str, password: str) -> None:
    User.objects.create_user(name, password=password)


def with_programs(count: int) -> list[str]:
    """A token for each."""
    return [programs.create(owner, "Deep 8") for owner in new_users(count)]
