from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from games.models import Career, DailyDeal, DailyTry, Game
from games.people import holdings
from games.play import storage
from games.solo import daily
from games.solo.daily_results import field_of
from games.solo.summary import solo_summary_of
from tests.support.cast import browser, play_out, refused, send, table_of, text_of
from tests.support.databases import at_once

CHRISTMAS = date(2026, 12, 25)


@pytest.fixture
def it_is(monkeypatch):
    """``it_is("2026-12-25 12:00")`` sets the time in Toronto."""

    def set_to(text):
        moment = datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("America/Toronto"))
        monkeypatch.setattr(timezone, "now", lambda: moment.astimezone(ZoneInfo("UTC")))

    set_to("2026-12-25 12:00")
    return set_to


def play_today(user):
    return daily.play(user, timezone.localdate(), timezone.localdate())


def streak_of(user):
    return solo_summary_of(user.pk, timezone.localdate()).streak


def give_up(game):
    send(game, 0, "end")
    return game


def address(game, page=""):
    return game.get_absolute_url() + page


def test_a_visitor_is_dealt_in_by_one_button_and_a_second_press_finds_the_same_game(db):
    visitor = browser()
    assert "You get one try." in text_of(visitor.get("/daily/"))
    assert not DailyDeal.objects.exists()
    table = visitor.post("/daily/").url
    assert visitor.get(table).status_code == 200
    assert visitor.post("/daily/").url == table
    assert f'href="{table}"' in visitor.get("/daily/").text
    assert DailyTry.objects.count() == 1


def test_everyone_gets_the_same_seats_and_the_same_play_gives_the_same_game(ana, ben, it_is):
    games = [play_today(ana), play_today(ben)]
    for game in games:
        play_out(game)
    one, other = map(storage.record_of, games)
    assert (one.seed, one.moves, one.players[1:]) == (other.seed, other.moves, other.players[1:])
    assert (one.players[0], one.proof, games[0].rated) == ("Ana", None, False)
    it_is("2026-12-26 00:00")
    assert play_today(ana).seed != one.seed


def test_playing_as_the_expert_did_wins_on_par(ana, it_is):
    game = play_today(ana)
    table = play_out(game, level="expert")
    deal = DailyDeal.objects.get()
    assert table.state.winner == 0
    assert storage.record_of(game).moves == storage.record_of(deal.expert_game).moves
    assert DailyTry.objects.get().winning_turns == deal.par
    page = browser(ana).get("/daily/")
    assert f"You won in {deal.par} turns Right on par." in text_of(page)
    assert page.context["lines"].splitlines() == [
        "Crazy 8, daily deal of Dec. 25, 2026",
        f"🏆 Won in {deal.par} turns (par {deal.par})",
        "http://testserver/daily/",
    ]


def test_nothing_opens_before_my_own_try_has_ended(ana, ben):
    give_up(play_today(ben))
    expert, me = DailyDeal.objects.get().expert_game, browser(ana)

    def statuses(game):
        pages = [
            me.get(address(game, page)) for page in ("review/", "record.json", "story/", "review/coach/")
        ]
        return {response.status_code for response in [*pages, me.post(address(game, "retry/"))]}

    assert statuses(expert) == {403}
    mine = play_today(ana)
    assert statuses(expert) == statuses(mine) == {403}
    assert me.get(address(expert, "log/")).status_code == 403
    assert expert.lobby.slug not in me.get("/daily/").text
    give_up(mine)
    assert statuses(expert) == statuses(mine) == {200, 302}


def test_nobody_else_sees_my_game_or_takes_a_seat_in_it(ana, stranger, moderator, it_is):
    game = play_today(ana)
    browser(stranger).post(address(game, "join/"))
    assert table_of(game).seat_of(stranger.pk) is None
    with refused("daily"):
        send(game, 0, "leave")
    play_out(game)
    assert browser(ana).post(address(game, "share/")).status_code == 403
    for other in (stranger, moderator):
        pages = [address(game), address(game, "log/"), address(game, "review/"), f"/games/{game.pk}/log/"]
        assert {browser(other).get(page).status_code for page in pages} == {403}
    for page in (f"/admin/games/game/{game.pk}/change/", "/admin/games/move/"):
        shown = browser(moderator).get(page, follow=True)
        assert game.seed not in shown.text
        assert "field-verb" not in shown.text

    it_is("2026-12-26 06:59")  # others are still playing it, further west
    assert browser(ana).post(address(game, "share/")).status_code == 403
    it_is("2026-12-26 07:00")
    assert browser(ana).post(address(game, "share/")).status_code == 302
    assert browser(stranger).get(address(game, "review/")).status_code == 200


def test_midnight_in_mid_game_costs_nothing(ana, it_is):
    it_is("2026-12-24 23:59")
    game = play_today(ana)
    it_is("2026-12-25 00:05")
    play_out(game)
    assert streak_of(ana) == 1
    assert browser(ana).get(address(game, "daily/")).url == "/daily/2026-12-24/"
    assert play_today(ana) != game
    assert streak_of(ana) == 2


@pytest.mark.parametrize(
    "moments",
    [
        ["2026-03-07 23:50", "2026-03-08 23:50", "2026-03-09 00:10"],  # a day of 23 hours
        ["2026-10-31 00:10", "2026-11-01 00:10", "2026-11-02 23:50"],  # and one of 25
    ],
)
def test_nor_does_daylight_saving(ana, it_is, moments):
    for moment in moments:
        it_is(moment)
        play_today(ana)
    assert streak_of(ana) == 3


def test_the_day_turns_at_the_players_own_midnight(ana, it_is):
    in_vancouver = browser(ana)
    in_vancouver.cookies["time_zone"] = "America/Vancouver"
    for days, moment in enumerate(["2026-07-20 23:00", "2026-07-21 23:00", "2026-07-23 00:10"], 1):
        it_is(moment)
        in_vancouver.post("/daily/")
        assert f"{days}-day streak" in text_of(in_vancouver.get("/"))
    assert "July 22, 2026" in (page := text_of(in_vancouver.get("/daily/")))
    assert "your midnight, in 2 hours, 50 minutes" in page
    in_vancouver.cookies["time_zone"] = "../nowhere"
    assert "July 23, 2026" in text_of(in_vancouver.get("/daily/"))


def test_a_past_day_can_be_played_but_mends_no_streak(ana, it_is):
    for day in (22, 23, 25):
        it_is(f"2026-12-{day} 12:00")
        play_today(ana)
    me = browser(ana)
    assert "does not count towards your streak" in text_of(me.get("/daily/2026-12-24/"))
    assert me.post("/daily/2026-12-24/").status_code == 302
    assert (DailyTry.objects.count(), streak_of(ana)) == (4, 1)
    it_is("2026-12-27 00:00")
    assert streak_of(ana) == 0


@pytest.mark.parametrize("day", ["2026-12-26", "2025-12-24", "2026-02-30", "0001-01-01"])
def test_other_days_have_no_deal(ana, it_is, day):
    assert browser(ana).post(f"/daily/{day}/").status_code == 404


def test_my_result_stands_against_the_first_tries_of_that_day(ana, ben, cleo, guest, stranger, owner, it_is):
    par = daily.deal_of(CHRISTMAS).par
    for user, turns in [(ana, par + 2), (ben, par - 1), (cleo, None), (guest, par)]:
        DailyTry.objects.filter(game=give_up(play_today(user))).update(winning_turns=turns)
    holdings.merge(guest, cleo)
    play_today(owner)  # who is still playing
    it_is("2026-12-26 12:00")
    give_up(daily.play(stranger, CHRISTMAS, timezone.localdate()))
    assert field_of(daily.try_of(ana, CHRISTMAS)) == (3, 1, 0, 1, 1, 1)
    assert daily.try_of(cleo, CHRISTMAS).winning_turns is None
    page = text_of(browser(ana).get("/daily/2026-12-25/"))
    assert "2 over par." in page
    assert "3 players You did better than 50% of the others." in page
    assert "Ben" not in page


@pytest.mark.parametrize("guest_is_first", [True, False])
def test_a_guests_try_becomes_practice_when_the_account_has_its_own(ana, guest, it_is, guest_is_first):
    games = {user: play_today(user) for user in ((guest, ana) if guest_is_first else (ana, guest))}
    mine, spare = games[ana], games[guest]
    play_out(spare if guest_is_first else mine, level="expert")
    holdings.merge(guest, ana)
    assert (daily.try_of(ana, CHRISTMAS).game, table_of(spare).kind) == (mine, "practice")
    experts = browser(ana).get(address(mine.daily_try.deal.expert_game, "record.json"))
    assert experts.status_code == (403 if guest_is_first else 200)
    play_out(mine if guest_is_first else spare, level="expert")
    assert Career.objects.values_list("games", "wins").get(user=ana) == (1, 1)


def test_a_page_left_open_past_midnight_spends_no_try(ana, it_is):
    it_is("2026-12-26 00:01")
    page = browser(ana).post("/daily/", {"day": "2026-12-25"}, follow=True)
    assert "It is past midnight" in text_of(page)
    assert not DailyTry.objects.exists()


def test_a_guests_streak_follows_them_into_an_account(ana, guest, it_is):
    daily.play(guest, CHRISTMAS, timezone.localdate())
    it_is("2026-12-26 12:00")
    play_today(ana)
    holdings.merge(guest, ana)
    assert streak_of(ana) == 2
    assert len(browser(ana).post("/accounts/data.json").json()["daily_deals"]) == 2


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_the_first_players_of_a_day_share_one_deal_and_two_tabs_one_try(ana, ben):
    one, again, other = at_once(*(lambda user=user: play_today(user) for user in (ana, ana, ben)))
    assert one == again != other
    assert one.seed == other.seed
    assert Game.objects.count() == 3  # with the expert's
