"""A player gets a code, and a TV types it. Any player can withdraw the TV again."""

import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import news
from games.access.displays import require_may_manage
from games.errors import Conflict, lazy_format
from games.locking import lock
from games.models import Display, Lobby
from games.models.display import DISPLAY_CODE_LENGTH
from games.models.place import Place
from games.people import notices
from games.places import about

from .following import lobby_shown_by

CODE_LASTS = timedelta(minutes=10)
FORGOTTEN_AFTER = {"group": timedelta(days=60), "lobby": timedelta(days=1)}  # since it last loaded a page
MOST_DISPLAYS = 5
SESSION_KEY = "display"


def in_force() -> Q:
    now = timezone.now()
    waiting = Q(code__isnull=False, created_at__gt=now - CODE_LASTS)
    of_a_group = Q(code=None, group__isnull=False, seen_at__gt=now - FORGOTTEN_AFTER["group"])
    return waiting | of_a_group | Q(code=None, seen_at__gt=now - FORGOTTEN_AFTER["lobby"])


def connected() -> QuerySet[Display]:
    return Display.objects.filter(in_force(), code=None)


def shown_from(place: Place) -> Place:
    """At a group's table, it is the group that goes on the TV."""
    return (place.group or place) if isinstance(place, Lobby) else place


def owner_of_displays(shown: Place) -> Place:
    """A run of rematches shares the displays of its first lobby."""
    return (shown.first_of_run or shown) if isinstance(shown, Lobby) else shown


def displays_of(shown: Place) -> QuerySet[Display]:
    """Those that are connected, and those whose code has yet to be typed."""
    return Display.objects.filter(in_force(), **_target(shown))


def make_code(shown: Place, user: User) -> None:
    """Asking again keeps the code, which may be half typed, and gives it its ten minutes again."""
    require_may_manage(user, shown)
    if displays_of(shown).filter(added_by=user).exclude(code=None).update(created_at=timezone.now()):
        return
    _require_room(shown)
    while True:
        code = f"{secrets.randbelow(10**DISPLAY_CODE_LENGTH):0{DISPLAY_CODE_LENGTH}}"
        try:
            with transaction.atomic():
                Display.objects.create(added_by=user, code=code, **_target(shown))
                return
        except IntegrityError:
            if not Display.objects.filter(code=code).exists():
                raise


@transaction.atomic
def connect(code: str) -> Display | None:
    """Spend a code. Of two TVs that type it together, one gets it."""
    waiting = Display.objects.filter(in_force(), code=code)
    if not (display := waiting.first()):
        return None
    lock(type(display.place).objects.filter(pk=display.place.pk))  # so that two TVs are counted in turn
    _require_room(display.place)
    if not waiting.update(code=None, seen_at=timezone.now()):
        return None
    news.publish(news.of_place(display.place))
    if display.group:
        organisers = display.group.members.filter(is_organiser=True).values_list("user", flat=True)
        _tell_of(display, organisers, reverse("group_displays", args=[display.group_id]))
    elif (lobby := lobby_shown_by(display)) and lobby.host_id:
        _tell_of(display, [lobby.host_id], reverse("table_displays", args=[lobby.slug]))
    return display


def withdraw(shown: Place, user: User, display_id: int) -> None:
    require_may_manage(user, shown)
    displays_of(shown).filter(pk=display_id).delete()
    news.publish(news.of_place(owner_of_displays(shown)))


def _require_room(shown: Place) -> None:
    if displays_of(shown).filter(code=None).count() >= MOST_DISPLAYS:
        message = _("At most %(limit)d TVs can be connected. Withdraw one first.")
        raise Conflict("too_many_displays", lazy_format(message, limit=MOST_DISPLAYS))


def _tell_of(display: Display, user_ids: Iterable[int], path: str) -> None:
    told = set(user_ids) - {display.added_by_id}
    notices.tell_each(told, Notice.Kind.DISPLAY_ADDED, path, subject=str(display.added_by))


def _target(shown: Place) -> dict[str, Place]:
    return about(owner_of_displays(shown))
