import re

from games.engine.proof import digest, flaw
from games.lobbies.bot_games import offer_deal
from games.models import Career, Game, Lobby
from games.play import storage
from tests.support.cast import browser, play_out, send, table_of

SHARE = "a" * 32


def play_bots(client, **fields):
    return Game.objects.get(lobby__slug=client.post("/play/bots/", fields).url.split("/")[2])


def hash_shown(page):
    return re.search(r'name="contribution"[^>]*data-hash="(\w+)"', page.text)[1]


def test_a_game_opens_at_once_on_the_secret_whose_hash_the_page_showed(client, db):
    page = client.get("/")
    game = play_bots(client, ticket=page.context["deal"].ticket, contribution=SHARE)
    assert (game.status, game.lobby.status, game.lobby.public) == ("playing", "started", False)
    assert digest(game.lobby.secret) == hash_shown(page)
    assert game.lobby.slug == page.context["deal"].slug
    assert game.seats.get(bot="").contribution == SHARE
    assert flaw(storage.record_of(game).proof, game.seed, 4) is None


def test_a_ticket_never_deals_a_second_game(ana, ben):
    first, second = (play_bots(browser(user), ticket="once") for user in (ana, ben))
    assert digest(first.lobby.secret) == offer_deal("once").hash
    assert second.lobby.secret != first.lobby.secret


def test_bots_are_easy_until_a_first_win_and_the_pace_is_remembered(ana):
    levels = []
    for pace in ("normal", "fast"):
        game = play_bots(browser(ana))
        assert table_of(game).pace == pace
        send(game, table_of(game).seat_of(ana.pk), "pace", pace=Game.Pace.FAST)
        levels.append({seat.bot for seat in game.seats.all()} - {""})
    Career.objects.create(user=ana, games=1, wins=1)
    levels.append({seat.bot for seat in play_bots(browser(ana)).seats.all()} - {""})
    assert levels == [{"easy"}, {"easy"}, {"normal"}]


def test_a_rematch_against_bots_opens_at_once_and_only_once(ana):
    client = browser(ana)
    old = play_bots(client, length=3, preset="suit-or-rank", level="expert")
    play_out(old)
    shown = hash_shown(client.get(old.get_absolute_url()))
    addresses = {
        client.post(f"{old.get_absolute_url()}rematch/", {"contribution": SHARE}).url for _tap in range(2)
    }
    new = Lobby.objects.exclude(pk=old.pk).get()
    assert addresses == {new.get_absolute_url()}
    assert (digest(new.secret), new.rules) == (shown, old.rules)
    assert sorted(seat.bot for seat in new.game.seats.all()) == ["", "expert", "expert", "expert"]
