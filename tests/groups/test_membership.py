from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import BlockedWord, User
from accounts.person_keys import person_key
from games.groups import membership, organising, tables
from games.groups.holdings import replace_missing_organisers
from games.lobbies import rematch
from games.models import Lobby, PlayerGroup, Report
from games.moderation import actions
from games.people import holdings, removals, retention
from games.review.sharing import set_shared
from tests.support.cast import HTMX, browser, finished_game, refused, table_of, text_of
from tests.support.databases import at_once
from tests.support.groups import group_of, played_in, result_in, start_in


def names(group, **wanted):
    return [str(member) for member in group.members.filter(**wanted)]


def away_for(user, days):
    User.objects.filter(pk=user.pk).update(last_seen=timezone.now() - timedelta(days=days))


def test_a_visitor_makes_a_group_once_even_after_going_back(db):
    visitor, form = browser(), {"group_name": "  Chez\u200b Julie ", "name": "Julie"}
    link = visitor.post("/groups/new/", form).url
    assert visitor.post("/groups/new/", form).url == link
    assert (PlayerGroup.objects.get().name, User.objects.count()) == ("Chez Julie", 1)
    assert "Chez Julie" in visitor.get("/").text
    assert visitor.cookies["sessionid"]["max-age"] == 365 * 24 * 3600


def test_a_relative_joins_with_a_name_that_nobody_there_has(group):
    visitor = browser()
    assert "Ana is already here. Is that you?" in text_of(
        visitor.post(group.invitation_path, {"name": "ANA"})
    )
    assert "Open tonight’s table" in text_of(
        visitor.post(group.invitation_path, {"name": "Léa"}, follow=True)
    )
    assert names(group) == ["Ana", "Ben", "Guest", "Léa"]


@pytest.mark.parametrize(
    "typed", ["{code}", " {code:.4}-{tail} ", "Viens! Le code est {code:.4} {tail}.", "{link}!"]
)
def test_the_code_box_leads_to_the_group(group, typed):
    text = typed.format(
        code=group.code.lower(), tail=group.code[4:], link=f"https://a.org{group.invitation_path}"
    )
    assert browser().post("/join/", {"code": text}).url == group.invitation_path


def test_a_wrong_link_and_a_group_that_does_not_exist_look_the_same(group):
    wrong, missing = (browser().get(f"/groups/{pk}/{'a' * 16}/") for pk in (group.pk, 10**30))
    assert (wrong.status_code, text_of(wrong)) == (missing.status_code, text_of(missing))
    assert "Chez nous" not in wrong.text


def test_a_replaced_link_still_serves_members_and_nobody_else(group, ana, ben):
    old_link, old_code = group.invitation_path, group.code
    for _tap in range(2):
        organising.replace_link(group.pk, ana, old_code)
        group.refresh_from_db()
        assert browser(ben).get(old_link).url == group.invitation_path != old_link
    assert browser().post(old_link, {"name": "Intrus"}).status_code == 403
    assert "Nothing has that code" in text_of(browser().post("/join/", {"code": old_code}))


def test_someone_removed_loses_their_seat_and_every_way_back_until_it_is_undone(group, ana, ben, guest):
    theirs, others = played_in(group, ana, ben), played_in(group, ana, guest)
    running, his = start_in(group, ana, ben), browser(ben)
    browser(ana).post(f"/groups/{group.pk}/members/remove/", {"person": person_key(ben)})
    assert table_of(running).seat_of(ben.pk) is None
    assert "An organiser removed you from Chez nous" in text_of(his.get("/"))
    for path in (group.invitation_path, running.get_absolute_url(), f"{others.get_absolute_url()}review/"):
        assert his.get(path).status_code == 403
    for path in (
        group.invitation_path,
        f"{running.get_absolute_url()}join/",
        f"{theirs.get_absolute_url()}rematch/",
    ):
        assert his.post(path, headers=HTMX).status_code == 403
    assert his.get(f"{theirs.get_absolute_url()}review/").status_code == 200

    removals.undo(group, ana, ben)
    assert tables.go_to_table(group.pk, ben).pk == running.pk
    assert table_of(running).seat_of(ben.pk) is not None


@pytest.mark.parametrize("how", ["leaves", "is deleted", "is banned"])
def test_the_role_passes_on_when_the_last_organiser_goes(group, ana, ben, moderator, how):
    if how == "leaves":
        membership.leave(group.pk, ana)
    elif how == "is deleted":
        holdings.delete(ana)
    else:
        actions.ban(moderator, ana, "Abuse", None)
    assert "Ben" in names(group, is_organiser=True)
    assert "You are now an organiser" in text_of(browser(ben).get("/"))


def test_an_organiser_who_stays_away_is_joined_by_someone_who_played_with_them(group, ana, ben, guest):
    result_in(group, timezone.now() - timedelta(days=40), ana, guest, None)
    away_for(ana, 29)
    replace_missing_organisers()
    assert names(group, is_organiser=True) == ["Ana"]
    away_for(ana, 31)
    replace_missing_organisers()
    assert names(group, is_organiser=True) == ["Ana", "Guest"]


def test_the_last_organiser_cannot_step_down_and_the_last_member_takes_the_group_along(
    group, ana, ben, guest
):
    game = played_in(group, ana, ben)
    with refused("last_organiser"):
        organising.set_organiser(group.pk, ana, ana.pk, is_organiser=False)
    for person in (ana, ben, guest):
        membership.leave(group.pk, person)
    assert not PlayerGroup.objects.exists()
    assert browser(ben).get(f"{game.get_absolute_url()}review/").status_code == 200


def test_a_guest_in_a_group_is_kept_for_a_year(group, guest):
    for days, is_kept in ((364, True), (366, False)):
        away_for(guest, days)
        retention.delete_expired()
        assert User.objects.filter(pk=guest.pk).exists() == is_kept


def test_a_merged_guest_brings_their_role_and_cannot_shed_a_removal(ana, ben, cleo, guest):
    own, other = group_of(guest, ana), group_of(ben, guest)
    banned_from = group_of(cleo, guest, ana)
    removals.remove(banned_from, cleo, ana)
    holdings.merge(guest, ana)
    assert (names(own, is_organiser=True), names(other), names(banned_from)) == (
        ["Ana"],
        ["Ben", "Ana"],
        ["Cléo"],
    )
    assert [one["name"] for one in browser(ana).post("/accounts/data.json").json()["groups"]] == [
        "Chez nous"
    ] * 2


def test_limits(group, stranger, monkeypatch):
    monkeypatch.setattr(membership, "MOST_MEMBERS", 3)
    with refused("full"):
        membership.join(group.pk, stranger, group.invite)
    monkeypatch.setattr(membership, "GROUPS_A_PERSON", 1)
    membership.create(stranger, "One")
    with refused("too_many_groups"):
        membership.create(stranger, "Two")
    assert PlayerGroup.objects.count() == 2


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" meet.example.org/abc ", "https://meet.example.org/abc"),
        ("Join us at https://zoom.example/j/1?pwd=x. Code 12", "https://zoom.example/j/1?pwd=x"),
        ("javascript:alert(1)", ""),
        ("http://example.org/", ""),
        ("https://example.org/zut", ""),
    ],
)
def test_the_call_link_is_an_https_link_for_members(group, ana, ben, typed, stored):
    BlockedWord.objects.create(word="zut")
    answer = browser(ana).post(f"/groups/{group.pk}/members/", {"group_name": "Nous", "call_link": typed})
    group.refresh_from_db()
    assert (answer.status_code, group.call_link) == (302 if stored else 200, stored)
    assert ('id="call"' in browser(ben).get(group.invitation_path).text) == bool(stored)
    assert 'id="call"' not in browser().get(group.invitation_path).text


def test_a_name_is_held_to_the_word_list_and_can_be_reported_and_reset(group, ana, ben, stranger, moderator):
    BlockedWord.objects.create(word="zut")
    assert "not allowed here" in text_of(browser(ana).post("/groups/new/", {"group_name": "Chez ZUT"}))
    address, form = f"/players/Ana/report/?group={group.pk}&title", {"about": "group", "reason": "Rude"}
    assert browser(stranger).post(address, form).status_code == 403
    browser(ben).post(address, form)
    case = f"/admin/games/report/{Report.objects.get(title='Chez nous').pk}/change/"
    decision = {"action": "reset_group", "hours": "24", "reason": "Rude", "shown": Report.objects.get().pk}
    staff = browser(moderator)
    staff.post(case, decision)
    assert "Our group" in text_of(browser(ben).get(group.invitation_path))
    row = staff.get(f"/admin/games/playergroup/{group.pk}/change/").text
    assert ("Ben" in row, group.invite in row, group.code in row) == (True, False, False)
    assert "Our group" in staff.get("/admin/games/playergroup/?q=ben").text


def test_a_private_game_becomes_a_groups_first_and_shows_newcomers_only_its_result(ana, ben, cleo):
    game = finished_game(ana, ben, public=False, timer=None)
    offered = rematch.rematch(game.pk, ben)
    group = membership.adopt(game.pk, ana, "Chez Ana")
    assert membership.adopt(game.pk, ben, "Chez Ben") == group
    assert (names(group), group.rules) == (["Ana", "Ben"], game.rules)
    assert Lobby.objects.get(pk=offered.pk).group == group

    membership.join(group.pk, cleo, group.invite)
    hers, history = browser(cleo), f"/groups/{group.pk}/history/"
    assert "Ben" in text_of(hers.get(history))
    assert game.lobby.slug not in hers.get(history).text
    assert game.lobby.slug in browser(ben).get(history).text
    for page in ("", "review/", "record.json", "log/"):
        assert hers.get(game.get_absolute_url() + page).status_code == 403
    set_shared(game.pk, ben, True)
    assert game.lobby.slug in hers.get(history).text


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_two_players_who_tap_together_make_one_group(ana, ben):
    game = finished_game(ana, ben, public=False)
    one, other = at_once(*(lambda user=user: membership.adopt(game.pk, user, "Nous") for user in (ana, ben)))
    assert one == other == PlayerGroup.objects.get()
