"""A person's entries and events. See ``games/people/holdings.py``."""

from django.db.models import Q

from accounts.models import User
from games.models import Entry, Tournament
from games.models.place import Place
from games.places import within

from .editing import editing_tournament
from .entrants import set_name


def move_entries(old: User, new: User, place: Place | None) -> None:
    for entry in old.entries.filter(within(place, event="tournament")).order_by("tournament"):
        with editing_tournament(entry.tournament_id) as tournament:
            if own := tournament.entries.filter(user=new).first():
                _absorb(own, entry)
            else:
                tournament.entries.filter(pk=entry.pk).update(user=new)


def _absorb(kept: Entry, spare: Entry) -> None:
    """Make one entry of a person's two. Where both sat in a heat, only the kept one's game counts."""
    heats = list(kept.seats.values_list("game__lobby__heat", flat=True))
    spare.seats.update(alias="")
    spare.seats.exclude(game__lobby__heat__in=heats).update(entry=kept)
    spare.delete()
    set_name(kept, kept.name)


def release(user: User) -> None:
    """Their results stay with no name, and their events go on with none."""
    theirs = Tournament.objects.filter(Q(organiser=user) | Q(pk__in=user.entries.values("tournament")))
    for tournament_id in theirs.order_by("pk").values_list("pk", flat=True):
        with editing_tournament(tournament_id) as tournament:
            if tournament.organiser_id == user.pk:
                tournament.name, tournament.organiser, tournament.weekly = "", None, False
            tournament.entries.filter(user=user, seats=None).delete()
            for entry in tournament.entries.filter(user=user):
                set_name(entry, "")
