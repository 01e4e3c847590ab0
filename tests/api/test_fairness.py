import pytest

from accounts.models import Block
from games.groups import tables
from games.lobbies import hosting, latecomers, membership, rematch
from games.lobbies import programs as seating
from games.lobbies.quick_game import quick_game
from games.models import AuditEntry, Game, Lobby, Program
from games.moderation import actions
from games.people import holdings, programs, removals
from games.play import clocks, commit
from games.results import ladder
from tests.support.cast import (
    after,
    arrange_table,
    browser,
    open_lobby,
    play_out,
    refused,
    run_duties,
    table_of,
    text_of,
)
from tests.support.groups import group_of
from tests.support.programs import Caller, game_with, refusal

NORMAL = ["normal"] * 3


def join(bot, lobby):
    return bot.post("tables/join", code=f"{lobby.code[:3]} {lobby.code[3:]}".lower())


def win(bot, table):
    game = Game.objects.get(lobby__slug=table["id"])
    seat = table_of(game).seat_of_program(bot.program.pk)
    hands = ["6C 6D" if one == seat else "KH KS" for one in range(len(table["players"]))]
    arrange_table(game, hands, rounds=[1] * len(hands), turn=seat)
    return bot.move(bot.get(f"tables/{table['id']}").json(), do="play", cards=["6C", "6D"]).json()


def test_a_code_lets_it_in_only_at_a_private_table_outside_a_group(bot, ana, ben, cleo):
    private = open_lobby(ana, public=False)
    assert [len(join(bot, private).json()["players"]) for _twice in range(2)] == [2, 2]
    for lobby in (open_lobby(ana), quick_game(ben), tables.go_to_table(group_of(ana, cleo).pk, ana)):
        assert refusal(join(bot, lobby)) == (403, "not_invited")


def test_once_removed_only_the_host_can_bring_it_back(bot, ana):
    lobby = open_lobby(ana, public=False)
    join(bot, lobby)
    hosting.remove_bot(lobby.pk, ana, bot.program.memberships.get().pk)
    assert refusal(join(bot, lobby)) == (403, "removed")
    for _twice in range(2):
        browser(ana).post(f"{lobby.get_absolute_url()}bots/programmed/", {"program": bot.program.pk})
    assert text_of(browser(ana).get(lobby.get_absolute_url())).count("Cléo / Deep 8 Programmed") == 1


def test_a_host_is_offered_only_those_that_are_online(bot, ana):
    lobby = open_lobby(ana)
    address = f"{lobby.get_absolute_url()}bots/programmed/"
    assert "Cléo / Deep 8" in browser(ana).get(address).text
    Program.objects.update(seen_at=None)
    assert "Deep 8" not in browser(ana).get(address).text
    with refused("unavailable"):
        seating.add(lobby.pk, ana, bot.program.pk)


def test_a_block_on_its_owner_keeps_it_out(bot, ana, cleo):
    Block.objects.create(blocker=ana, blocked=cleo)
    assert refusal(join(bot, open_lobby(ana, public=False))) == (403, "unwelcome")


def test_a_table_is_not_rated_when_its_owner_sits_there(bot, ana, ben, cleo):
    assert (game_with(bot, ana, ben).rated, game_with(bot, ana, cleo).rated) == (True, False)


def test_it_times_out_like_a_person_even_at_a_table_with_no_timer(wait, bot, ana):
    game = game_with(bot, ana, public=False, timer=None)
    seat = table_of(game).seat_of_program(bot.program.pk)
    for timeouts in (1, 2):
        arrange_table(game, ["KH KS"] * 3, turn=seat)
        assert after(game, 29) is None
        assert after(game, 30).players[seat].timeouts == timeouts
    assert bot.get(f"tables/{game.lobby.slug}").json()["status"] == "gone"
    arrange_table(game, ["6C KS QS"] * 3, turn=seat)
    assert after(game, 1).state.pile[-1] == "6C"


def test_nobody_takes_over_a_hand_that_its_owner_has_seen(bot, ana, ben, stranger):
    game = game_with(bot, ana, ben, public=False)
    with refused("full"):
        latecomers.take_bot_seat(game.lobby, stranger)


def test_playing_only_against_it_earns_nothing_in_a_group(bot, ana, ben):
    lobby = tables.go_to_table(group_of(ana, ben).pk, ana)
    Lobby.objects.update(rules={"first_round": 1})
    seating.add(lobby.pk, ana, bot.program.pk)
    browser(ana).post(f"{lobby.get_absolute_url()}start/", {"fill_to": 3})
    game = Game.objects.get()
    table = play_out(game)
    assert table.worths[table.seat_of(ana.pk)].unscored == "alone"


def test_it_is_seated_again_for_a_rematch_unless_it_left(bot, ana):
    game = game_with(bot, ana, public=False)
    assert win(bot, bot.get(f"tables/{game.lobby.slug}").json())["status"] == "over"
    assert "Cléo / Deep 8" in map(str, rematch.rematch(game.pk, ana).members.all())
    game = game_with(bot, ana, public=False, first_round=1)
    bot.post(f"tables/{game.lobby.slug}/leave")
    play_out(game)
    assert rematch.rematch(game.pk, ana).members.count() == 2


def test_its_table_starts_when_full_unless_a_person_has_come(bot, ana, ben):
    table = bot.open("easy", "open")
    assert Caller(ben).post("tables/join", code=table["code"]).json()["status"] == "playing"
    lobby = Lobby.objects.get(slug=bot.open("easy", "open")["id"])
    membership.join(lobby.pk, ana)
    assert Lobby.objects.values_list("status", "host").get(pk=lobby.pk) == ("open", ana.pk)
    lobby = Lobby.objects.get(slug=bot.open("easy", "open")["id"])
    assert bot.post(f"tables/{lobby.slug}/leave").json()["status"] == "gone"
    assert Lobby.objects.get(pk=lobby.pk).status == "closed"


def test_a_game_among_bots_needs_no_page_open_and_anyone_may_watch_it(bot, settings):
    table = bot.open("normal", "normal")
    settings.AWAY_AFTER = 0
    run_duties()
    assert Game.objects.get().status == "playing"
    assert "Cléo / Deep 8" in browser().get(table["url"]).text


def test_a_win_raises_it_on_the_ladder_and_leaving_lowers_it(bot):
    win(bot, bot.open(*NORMAL))
    assert [rung.name for rung in ladder.rungs()] == ["expert", "Cléo / Deep 8", "normal", "easy"]
    after_the_win = Program.objects.get().rating
    for _game in range(2):
        bot.post(f"tables/{bot.open(*NORMAL)['id']}/leave")
    [own] = [one for one in bot.get("leaderboard").json()["bots"] if one["rated_games"]]
    assert (own["rating"] < after_the_win, own["rated_games"]) == (True, 3)
    assert not Game.objects.filter(ended_at=None).exists()


def test_a_dead_program_loses_and_its_game_ends(bot):
    game = Game.objects.get(lobby__slug=bot.open(*NORMAL)["id"])
    while not commit.change(
        game.pk, lambda one, _now: clocks.do_what_is_due(one, clocks.due_at(one))
    ).is_over:
        pass
    assert (table_of(game).status, Program.objects.get().rating < 1500) == ("abandoned", True)


def test_other_rules_and_sizes_do_not_count(bot):
    for table in (
        bot.open(*NORMAL, first_round=1),
        bot.open(*NORMAL, preset="suit-or-rank"),
        bot.open(*NORMAL[1:]),
    ):
        assert win(bot, table)["status"] == "over"
    assert Program.objects.get().rated_games == 0


def test_one_owners_pair_does_not_count_even_if_one_is_deleted(bot, cleo):
    twin = Caller(cleo, "Twin")
    table = twin.post("tables/join", code=bot.open("normal", "normal", "open")["code"]).json()
    programs.delete(twin.program)
    assert (win(bot, table)["status"], Program.objects.get().rated_games) == ("over", 0)


@pytest.mark.parametrize(("they_leave", "counted"), [(True, 0), (False, 3)])
def test_little_is_gained_from_friends_bots(bot, ana, ben, stranger, they_leave, counted):
    friends = [Caller(owner) for owner in (ana, ben, stranger)]
    for _game in range(4):
        code = bot.open("open", "open", "open")["code"]
        *_open, table = [friend.post("tables/join", code=code).json() for friend in friends]
        for friend in friends if they_leave else ():
            friend.post(f"tables/{table['id']}/leave")
        win(bot, table)
    assert Program.objects.get(pk=bot.program.pk).rated_games == counted


def test_no_host_can_use_up_its_tables(bot, ana, ben, cleo):
    Block.objects.create(blocker=cleo, blocked=ben)
    for _table in range(2):
        seating.add(open_lobby(ana).pk, ana, bot.program.pk)
    for host in (ana, ben):
        with refused("unavailable"):
            seating.add(open_lobby(host).pk, host, bot.program.pk)


def test_it_goes_when_its_owner_is_removed(bot, ana, cleo):
    lobby = open_lobby(ana, cleo, public=False)
    join(bot, lobby)
    removals.remove(lobby, ana, cleo)
    assert list(map(str, lobby.members.all())) == ["Ana"]


def test_a_ban_reaches_it_at_once(bot, ana, cleo, moderator):
    game, waiting = game_with(bot, ana), bot.open("easy", "open")
    actions.ban(moderator, cleo, "Abuse", None)
    assert refusal(bot.get(f"tables/{waiting['id']}")) == (401, "unauthorized")
    assert (game.seats.get(program=bot.program).stand_in, bot.program.memberships.count()) == (True, 0)


def test_its_label_follows_its_owners_name_and_goes_with_their_account(bot, ana, cleo, moderator):
    game = game_with(bot, ana)
    actions.reset_name(moderator, cleo, "Rude")
    assert f"{cleo.username} / Deep 8" in browser(ana).get(game.get_absolute_url()).text
    holdings.delete(cleo)
    assert "Deep 8" not in browser(ana).get(game.get_absolute_url()).text
    assert play_out(game, moves=20).move_count >= 20


def test_a_moderator_revokes_it_in_the_admin(bot, cleo, moderator):
    form = {"action": "revoke_bot", "_selected_action": bot.program.pk, "confirmed": 1, "reason": "Its name"}
    browser(moderator).post("/admin/games/program/", form)
    assert refusal(bot.get("stream")) == (401, "unauthorized")
    assert AuditEntry.objects.get().subject == "Cléo / Deep 8"
    assert cleo.notices.get().sanction.reason == "Cléo / Deep 8: Its name"
