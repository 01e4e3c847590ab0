"""The database of a site that has run for years. Its games are rows to be listed: they do not replay."""

from datetime import timedelta
from random import Random

from django.contrib import admin
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Sanction, User
from games.models import AuditEntry, Career, ChatMessage, Game, Lobby, Report, Seat
from games.play import commit

from .games import SEATS, deal, play_to_the_end
from .people import new_users, sign_in

MOVES_A_GAME = 50
GAMES_A_USER = GAMES_A_REPORT = 10
BATCH = 1000

_COPY_MOVES = """
    INSERT INTO games_move (game_id, sequence, seat, verb, cards, suit, announce, target, "by", at)
    SELECT lobby_id, sequence, seat, verb, cards, suit, announce, target, "by", at
    FROM games_game CROSS JOIN games_move
    WHERE lobby_id BETWEEN %s AND %s AND game_id = %s AND sequence < %s
    ORDER BY lobby_id, sequence
"""


def fill(finished: int, paused: int = 0) -> dict[str, object]:
    """Returns the session of the site's owner, who has played a tenth of the games, and the pages to try."""
    owner = User.objects.create_superuser("owner")
    add_games(owner, finished)
    add_games(owner, paused, Game.Status.PAUSED)
    return {"session": sign_in([owner])[0], "pages": pages(owner)}


def pages(player: User) -> dict[str, str]:
    names = ["home", "my_games", "leaderboard"]
    names += [
        f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist" for model in admin.site._registry
    ]
    return {"profile": player.get_absolute_url(), "admin:index": reverse("admin:index")} | {
        name: reverse(name) for name in names
    }


def add_games(regular: User, count: int, status: str = Game.Status.WON) -> None:
    """With people, chat, reports and sanctions in proportion."""
    if not count:
        return
    random = Random(count)
    with transaction.atomic():
        users = new_users(max(SEATS, count // GAMES_A_USER))
        Career.objects.bulk_create(
            Career(user=user, games=40, wins=10, rated_games=40, mu=random.gauss(25, 4)) for user in users
        )
        original = deal(new_users(SEATS))
        commit.change(original.pk, play_to_the_end)
        original.refresh_from_db()
    for first in range(0, count, BATCH):
        parties = [random.sample(users, SEATS) for _game in range(min(BATCH, count - first))]
        for party in parties[::GAMES_A_USER]:
            party[0] = regular
        with transaction.atomic():
            lobbies = _copy_game(original, parties, status)
            _add_chat_and_moderation(lobbies, parties)


def _copy_game(original: Game, parties: list[list[User]], status: str) -> list[Lobby]:
    is_over, earlier = status not in Game.RUNNING, timezone.now() - timedelta(days=2)
    lobbies = Lobby.objects.bulk_create(
        Lobby(
            host=party[0],
            rules=original.rules,
            public=is_over,
            turn_seconds=30,
            status=Lobby.Status.STARTED,
            seen_at=earlier,
        )
        for party in parties
    )
    Game.objects.bulk_create(
        Game(
            lobby=lobby,
            seed=original.seed,
            rules=original.rules,
            snapshot=original.snapshot,
            status=status,
            rated=is_over,
            move_count=MOVES_A_GAME,
            ended_at=earlier if is_over else None,
            due_at=None if is_over else (earlier + timedelta(days=30)).timestamp(),
        )
        for lobby in lobbies
    )
    Seat.objects.bulk_create(
        Seat(
            game_id=lobby.pk,
            index=index,
            user=user,
            away_since=earlier.timestamp(),
            **(
                {"place": index + 1, "won": not index, "rating": 1500 + lobby.pk % 99, "rating_change": 5}
                if is_over
                else {}
            ),
        )
        for lobby, party in zip(lobbies, parties, strict=True)
        for index, user in enumerate(party)
    )
    with connection.cursor() as cursor:
        cursor.execute(_COPY_MOVES, [lobbies[0].pk, lobbies[-1].pk, original.pk, MOVES_A_GAME])
    return lobbies


def _add_chat_and_moderation(lobbies: list[Lobby], parties: list[list[User]]) -> None:
    messages = ChatMessage.objects.bulk_create(
        ChatMessage(lobby=lobby, author=party[1], text="Good game")
        for lobby, party in zip(lobbies, parties, strict=True)
    )
    reported = messages[::GAMES_A_REPORT]
    Report.objects.bulk_create(
        Report(
            reporter=message.lobby.host,
            accused=message.author,
            accused_name=message.author.username,
            about=Report.About.MESSAGE,
            message=message,
            reason="Rude",
            handled_at=timezone.now(),
        )
        for message in reported
    )
    Sanction.objects.bulk_create(
        Sanction(user=message.author, kind=Sanction.Kind.WARNING, reason="Rude") for message in reported
    )
    AuditEntry.objects.bulk_create(
        AuditEntry(
            moderator="owner", action=AuditEntry.Action.WARN, subject=message.author.username, reason="Rude"
        )
        for message in reported
    )
