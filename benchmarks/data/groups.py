"""A family's group after years of evenings. Its games are rows to be counted: they do not replay."""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.groups import membership
from games.models import Game, Lobby, Seat

from .people import new_users, sign_in

MEMBERS, SEATS, GAMES_AN_EVENING = 8, 4, 4


@transaction.atomic
def fill(games: int) -> dict[str, object]:
    """Returns the organiser's session, and the pages to try."""
    organiser, *others = users = new_users(MEMBERS)
    group, random, now = membership.create(organiser, "Family"), Random(games), timezone.now()
    for user in others:
        membership.join(group.pk, user, group.invite)
    started = Lobby.Status.STARTED
    lobbies = Lobby.objects.bulk_create(
        Lobby(group=group, public=False, status=started) for _game in range(games)
    )
    Game.objects.bulk_create(
        Game(
            lobby=lobby,
            rules={},
            status=Game.Status.WON,
            ended_at=now - timedelta(days=age // GAMES_AN_EVENING, hours=age % GAMES_AN_EVENING),
        )
        for age, lobby in enumerate(reversed(lobbies))
    )
    Seat.objects.bulk_create(
        Seat(
            game_id=lobby.pk,
            index=index,
            user=user,
            place=index + 1,
            points=60 - 20 * index,
            won=not index,
            biggest_penalty=random.randrange(9),
        )
        for lobby in lobbies
        for index, user in enumerate(random.sample(users, SEATS))
    )
    pages = {"group": group.invitation_path, "history": reverse("group_history", args=[group.pk])}
    return {"session": sign_in([organiser])[0], "pages": pages}
