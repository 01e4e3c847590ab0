"""Ways to put people in a group, and its games on a TV."""

from dataclasses import asdict

from games.displays import pairing
from games.engine import HouseRules
from games.groups import membership, organising, tables
from games.lobbies import start
from games.models import Display, Game, Lobby, Move, Seat
from games.results.worth import worths_of
from tests.support.cast import play_out

QUICK = asdict(HouseRules(first_round=1, match_rank=True))


def group_of(organiser, *others, rules=QUICK):
    group = membership.create(organiser, "Chez nous")
    organising.change(group.pk, organiser, rules=rules)
    for person in others:
        membership.join(group.pk, person, group.invite)
    group.refresh_from_db()
    return group


def start_in(group, *people):
    """At a new table, with bots up to three."""
    *_same, lobby = [tables.go_to_table(group.pk, person, new_game=True) for person in people]
    return start.start(lobby.pk, people[0], fill_to=3)


def played_in(group, *people):
    game = start_in(group, *people)
    play_out(game)
    return game


def result_in(group, ended_at, *finishers, status=Game.Status.WON, places=None):
    """Only the rows of a finished game. ``finishers`` are in order of place, with None for a bot."""
    lobby = Lobby.objects.create(group=group, public=False, status=Lobby.Status.STARTED)
    game = Game.objects.create(lobby=lobby, rules={}, status=status, ended_at=ended_at)
    for index, user in enumerate(finishers):
        bot = {} if user else {"bot": "normal", "bot_name": f"Bot {index}"}
        Seat.objects.create(
            game=game, index=index, user=user, place=places[index] if places else index + 1, **bot
        )
    if status == Game.Status.AGREED:  # which counts only after some play
        Move.objects.bulk_create(
            Move(game=game, sequence=n, seat=n % len(finishers), verb="pass", by="player", at=0)
            for n in range(18)
        )
    store_worths(game)
    return game


def store_worths(game):
    seats = list(game.seats.all())
    for seat, worth in zip(seats, worths_of(game, seats), strict=True):
        game.seats.filter(pk=seat.pk).update(**worth._asdict())


def connect_tv(client, shown, user):
    pairing.make_code(shown, user)
    display = Display.objects.exclude(code=None).get(added_by=user)
    assert client.post("/tv/", {"code": display.code}).status_code == 302
    display.refresh_from_db()
    return display
