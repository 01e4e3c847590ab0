"""The one way to change an event."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from games import news
from games.locking import lock
from games.models import Game, Tournament


@contextmanager
def editing_tournament(tournament_id: int) -> Iterator[Tournament]:
    """Lock an event for a change. Afterwards save it, and publish the news.

    Its lobbies' pages are redrawn, since they show its clock and are open to its entrants.
    """
    with transaction.atomic():
        tournament = Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)
        lock(tournament.lobbies.watched())
        running = lock(running_games(tournament))
        yield tournament
        tournament.save()
        tournament.lobbies.watched().update(revision=F("revision") + 1)
        for lobby_id in running:
            news.publish(news.LobbyChanged(lobby_id))
        publish_change(tournament)


def publish_change(tournament: Tournament) -> None:
    news.publish(news.TournamentChanged(tournament.pk))
    if tournament.group_id:  # whose page lists it
        news.publish(news.GroupChanged(tournament.group_id))
    if tournament.public:
        news.publish(news.ListingChanged())


def running_games(tournament: Tournament) -> QuerySet[Game]:
    return Game.objects.filter(
        pk__in=tournament.lobbies.filter(heat=tournament.heat).values("pk"), ended_at=None
    )
