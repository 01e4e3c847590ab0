"""Who is behind a socket, and whether they still are."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import get_user
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Notice, User
from games.access import Viewer, is_moderator


class Identity(NamedTuple):
    """A user as they were when their socket opened. If any of it changes, the socket is closed."""

    viewer: Viewer
    session_key: str = ""
    password: str = ""  # its hash, which a password change replaces
    staff: bool = False
    banned: bool = False


def identify(session_key: str | None) -> tuple[Identity, SessionBase]:
    """Who is logged in with this session, by the same checks as for a request, and the session as read."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    if not (session_key and user.is_authenticated):
        return Identity(Viewer()), request.session
    return Identity(
        Viewer.of(user), session_key, user.password, user.is_staff, user.is_banned
    ), request.session


def still_valid(identities: Collection[Identity]) -> dict[Identity, tuple[Notice, ...]]:
    """Those not since logged out, banned or changed, each with the notices waiting for them."""
    now, user_ids = timezone.now(), {identity.viewer.user_id for identity in identities}
    live = Session.objects.filter(
        pk__in={identity.session_key for identity in identities}, expire_date__gt=now
    )
    sessions = set(live.values_list("pk", flat=True))
    allowed = User.objects.filter(pk__in=user_ids, is_active=True).exclude(banned_until__gt=now)
    users = set(allowed.values_list("pk", "password", "is_staff"))
    staff_ids = {identity.viewer.user_id for identity in identities if identity.staff}
    moderators = {user.pk for user in allowed.filter(pk__in=staff_ids) if is_moderator(user)}
    notices = defaultdict(list)
    for notice in Notice.objects.filter(user__in=user_ids).select_related("sanction"):
        notices[notice.user_id].append(notice)
    return {
        identity: tuple(notices.get(identity.viewer.user_id or 0, ()))
        for identity in identities
        if identity.session_key in sessions
        and (identity.viewer.user_id, identity.password, identity.staff) in users
        and identity.viewer.moderator == (identity.viewer.user_id in moderators)
    }
