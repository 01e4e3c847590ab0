"""Real games, whose logs replay."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from random import Random

from django.db import connection, transaction

from accounts.models import User
from games.bots import LEVELS
from games.engine import Action, HouseRules, seat_view
from games.models import Game, Lobby, Move
from games.play import commit, turns
from games.play.opening import Entrant, open_game
from games.play.table import Table

from .people import new_users, sign_in

SEATS = 4


def deal_tables(
    count: int, turn_seconds: int, first_round: int = 8, moves: int = 0
) -> list[tuple[str, list[str], int]]:
    """Rated public games between signed-in people, each with about ``moves`` already made."""
    with transaction.atomic():
        users = new_users(SEATS * count)
        sessions, parties = sign_in(users), []
        for first in range(0, len(users), SEATS):
            game = deal(users[first : first + SEATS], turn_seconds, first_round)
            if moves:
                commit.change(game.pk, partial(play_without_going_out, moves))
            parties.append((game.get_absolute_url(), sessions[first : first + SEATS], first_round))
    return parties


@transaction.atomic
def deal_to_experts(count: int) -> None:
    """Games that expert bots play by themselves, without a pause."""
    for _game in range(count):
        game = deal([None] * SEATS)
        commit.change(game.pk, lambda table, _now: table._replace(pace=Game.Pace.INSTANT))


def count_bot_moves() -> int:
    return Move.objects.filter(by=Move.By.BOT).count()


@transaction.atomic
def finish_games(count: int) -> list[str]:
    """Full-length games in which four people play as the normal bot would. Returns their paths."""
    users = new_users(SEATS)
    games = [deal(users) for _game in range(count)]
    for game in games:
        commit.change(game.pk, play_to_the_end)
    return [game.get_absolute_url() for game in games]


def weigh_games(count: int) -> dict[str, int]:
    """How much an SQLite file grows with each finished game, indexes included."""
    size_before, moves_before = _sqlite_bytes(), Move.objects.count()
    finish_games(count)
    grown, moves = _sqlite_bytes() - size_before, Move.objects.count() - moves_before
    return {
        "bytes_per_game": grown // count,
        "moves_per_game": moves // count,
        "bytes_per_move": grown // moves,
    }


def deal(players: Sequence[User | None], turn_seconds: int = 30, first_round: int = 8) -> Game:
    """None is an expert."""
    entrants = [
        Entrant(user) if user else Entrant(bot="expert", bot_name=f"Bot {n}")
        for n, user in enumerate(players)
    ]
    rules = asdict(HouseRules(first_round=first_round))
    return open_game(entrants, Lobby(host=players[0], rules=rules, turn_seconds=turn_seconds))


def play_to_the_end(table: Table, now: float) -> Table:
    while not table.is_over:
        table = turns.move(table, _normal_choice(table), Move.By.PLAYER, now)
    return table


def play_without_going_out(moves: int, table: Table, now: float) -> Table:
    """Nobody goes below six cards, so that a long game lasts and its hands stay like a new game's."""
    while table.move_count < moves:
        action, view = _normal_choice(table), seat_view(table.state, table.state.turn)
        if len(view.hand) - len(action.cards) < 6 and (view.can_draw or view.can_pass):
            action = Action(action.seat, "draw" if view.can_draw else "pass")
        table = turns.move(table, action, Move.By.PLAYER, now)
    return table


def _normal_choice(table: Table) -> Action:
    return LEVELS["normal"].choose(seat_view(table.state, table.state.turn), _random)


_random = Random(8)


def _sqlite_bytes() -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()")
        return int(cursor.fetchone()[0])
