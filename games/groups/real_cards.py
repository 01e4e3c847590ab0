"""Games that a group plays with real cards, and notes afterwards."""

from collections.abc import Sequence
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games.access.groups import may_undo_noted_game, require_member
from games.engine.state import MAX_PLAYERS
from games.errors import Conflict, Forbidden, Malformed, lazy_format
from games.models import NotedGame, NotedPlace
from games.people import notices
from games.results.worth import points_for

from .editing import editing_group

SAME_GAME_WITHIN = timedelta(minutes=2)  # as when two people note it at once
MOST_PLAYERS = 2 * MAX_PLAYERS


def note(group_id: int, user: User, finishers: Sequence[int]) -> None:
    """``finishers`` are user ids, from first to last."""
    with editing_group(group_id) as group:
        require_member(user, group)
        if not 2 <= len(set(finishers)) == len(finishers) <= MOST_PLAYERS:
            message = _("Tap from 2 to %(most)d names, each once, from first place to last.")
            raise Malformed("order", lazy_format(message, most=MOST_PLAYERS))
        if group.members.filter(user__in=finishers).count() < len(finishers):
            raise Conflict("not_member", _("That person no longer has a place here."))
        for recent in group.noted_games.filter(ended_at__gt=timezone.now() - SAME_GAME_WITHIN).exclude(
            noted_by=user
        ):
            if list(recent.places.values_list("user", flat=True)) == list(finishers):
                message = _("%(name)s has just noted that game. If this is another, wait two minutes.")
                raise Conflict("just_noted", lazy_format(message, name=str(recent.noted_by or "")))
        game, places = group.noted_games.create(noted_by=user), range(1, len(finishers) + 1)
        NotedPlace.objects.bulk_create(
            NotedPlace(game=game, user_id=user_id, place=place, points=points_for(place, places))
            for place, user_id in zip(places, finishers, strict=True)
        )
        group.seats_moved += 1
        told = set(finishers) - {user.pk}
        notices.withdraw(
            user__in=told, kind=Notice.Kind.GAME_NOTED, path__startswith=group.get_absolute_url()
        )
        notices.tell_each(told, Notice.Kind.GAME_NOTED, _path_of(game), subject=group.name, by=str(user))


def undo(group_id: int, user: User, noted_id: int) -> None:
    with editing_group(group_id) as group:
        member = require_member(user, group)
        if not (game := group.noted_games.filter(pk=noted_id).first()):
            return
        if not may_undo_noted_game(member, game):
            raise Forbidden(
                "not_concerned",
                _("Only an organiser can undo it, or for a week its players and whoever noted it."),
            )
        notices.withdraw(kind=Notice.Kind.GAME_NOTED, path=_path_of(game))
        told = set(filter(None, [game.noted_by_id, *(one.user_id for one in game.places.all())])) - {user.pk}
        kind, path = Notice.Kind.NOTED_GAME_UNDONE, _path_of(game)
        notices.tell_each(told, kind, path, subject=group.name, by=str(user))
        game.delete()
        group.seats_moved += 1


def _path_of(game: NotedGame) -> str:
    return f"{reverse('group_history', args=[game.group_id])}#noted-{game.pk}"
