"""The organiser helps an absent guest back to their place, on another device, with a one-use link."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.models.invitation import new_token
from games.access.tournaments import require_entry_link, require_may_link, require_not_removed
from games.errors import Conflict
from games.lobbies import notices
from games.lobbies.transfers import transfer
from games.lobbies.waiting import away_cutoff
from games.locking import lock_tables_of
from games.models import Entry, PlayerGroup

from . import entrants
from .editing import editing_tournament
from .organising import entry_in, organising

LINK_LASTS = timedelta(minutes=15)


def is_away(entry: Entry) -> bool:
    return entry.seen_at < away_cutoff(timezone.now())


def make_link(tournament_id: int, user: User, entry_id: int) -> None:
    """A link that still works is kept, since it may be half way to its player."""
    with organising(tournament_id, user) as tournament:
        entry = entry_in(tournament, entry_id)
        require_may_link(entry, is_away(entry))
        if not usable_links().filter(pk=entry.pk).exists():
            tournament.entries.filter(pk=entry.pk).update(link_token=new_token(), link_made_at=timezone.now())


def usable_links() -> QuerySet[Entry]:
    """A link dies as soon as its player is seen again."""
    recent = Entry.objects.filter(link_token__isnull=False, link_made_at__gt=timezone.now() - LINK_LASTS)
    return recent.filter(seen_at__lt=F("link_made_at"), user__is_guest=True).select_related(
        "user", "tournament"
    )


@transaction.atomic
def use_link(found: Entry, user: User) -> None:
    """If they had entered again from this device, that second entry joins the first."""
    assert found.user
    lock_tables_of(found.user, user)
    with editing_tournament(found.tournament_id) as tournament:
        entry = require_entry_link(usable_links().filter(pk=found.pk, link_token=found.link_token).first())
        if (old := entry.user) and old != user:
            if second := tournament.entries.filter(user=user).first():
                require_not_removed(second)
                if entrants.shared_heats(second, entry).exists():
                    raise Conflict(
                        "seated", _("This device has its own place in the event. Open the link on another.")
                    )
            transfer(entry.seats.all(), old, user)
            if second:
                entrants.absorb(entry, second)
            PlayerGroup.objects.filter(pk=tournament.group_id or 0).update(seats_moved=F("seats_moved") + 1)
            notices.tell(old.pk, Notice.Kind.ENTRY_MOVED, subject=str(tournament))
        tournament.entries.filter(pk=entry.pk).update(user=user, link_token=None, seen_at=timezone.now())
