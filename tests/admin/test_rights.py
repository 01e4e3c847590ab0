import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, transaction

from accounts.models import Invitation, Sanction, User
from games.models import AuditEntry
from games.moderation import actions
from games.moderation.rights import ensure_moderators_group
from games.people import programs, vouching
from tests.admin.test_lists import MODELS, list_of
from tests.support.cast import browser, finished_game, refused, text_of
from tests.support.events import event_of
from tests.support.groups import group_of

READABLE = {"accounts.user", "accounts.sanction"}
READABLE |= {f"games.{name}" for name in ("auditentry", "chatmessage", "game", "lobby", "move", "report")}
READABLE |= {"games.playergroup", "games.program", "games.tournament"}


def test_the_group_has_exactly_these_rights_after_every_start(moderator):
    rights = {"games.moderate", *(label.replace(".", ".view_") for label in READABLE)}
    assert moderator.get_all_permissions() == rights
    moderator.groups.get().permissions.add(Permission.objects.get(codename="change_user"))
    ensure_moderators_group("default")
    assert User.objects.get().get_all_permissions() == rights


def test_only_staff_get_in(report, ana, ben):
    paths = ["/admin/", "/admin/autocomplete/", "/admin/r/1/1/", f"/admin/accounts/user/{ben.pk}/case/"]
    paths += [list_of(label) + page for label in MODELS for page in ("", "1/change/")]
    for client in (browser(), browser(ana)):
        assert {client.get(path).url.partition("?")[0] for path in paths} == {"/admin/login/"}


def test_staff_who_are_not_moderators_see_nothing(report, ana, ben):
    User.objects.filter(pk=ana.pk).update(is_staff=True)
    client = browser(ana)
    assert "Ben" not in text_of(client.get("/admin/"))
    for path in (f"/admin/accounts/user/{ben.pk}/case/", f"/admin/games/report/{report.pk}/change/"):
        assert client.get(path).status_code == 403


def test_a_moderator_reads_and_changes_no_row(report, game, ben, moderator):
    actions.warn(moderator, ben, "Rude")
    User.objects.update(email="someone@example.org")
    group_of(ben)
    event_of(ben)
    programs.create(ben, "Deep 8")
    client = browser(moderator)
    assert {label for label in MODELS if client.get(list_of(label)).status_code == 200} == READABLE
    for label in READABLE:
        row = f"{list_of(label)}{MODELS[label].objects.first().pk}/"
        shown = client.get(list_of(label)).text + client.get(row + "change/").text
        for secret in (game.seed, game.lobby.secret, game.lobby.code, "md5$", "someone@"):
            assert secret not in shown, label
        writes = [list_of(label) + "add/", row + "delete/"] + [row + "change/"] * (label != "games.report")
        assert {client.post(path, {"is_staff": "on", "post": "yes"}).status_code for path in writes} == {403}
    assert (
        client.get(f"/admin/accounts/user/{ben.pk}/password/", follow=True).request["PATH_INFO"] == "/admin/"
    )


def test_not_even_the_owner_edits_a_log_or_sees_a_live_seed(game, ana, owner):
    client = browser(owner)
    actions.warn(owner, ana, "Rude")
    for label in ("games.move", "games.game", "games.auditentry"):
        row = f"{list_of(label)}{MODELS[label].objects.first().pk}/"
        assert {client.post(row + page).status_code for page in ("change/", "delete/")} == {403}
    with pytest.raises(IntegrityError), transaction.atomic():
        AuditEntry.objects.update(reason="Something else")
    for table, shown in [(game, False), (finished_game(ana), True)]:
        assert (table.seed in client.get(f"/admin/games/game/{table.pk}/change/").text) == shown


@pytest.mark.parametrize(
    ("label", "lookup"),
    [
        ("accounts.user", "password__startswith"),
        ("accounts.user", "email__contains"),
        ("accounts.user", "_to_field"),
        ("accounts.sanction", "user__password__gt"),
        ("games.game", "seed__startswith"),
        ("games.game", "snapshot__contains"),
        ("games.lobby", "secret__regex"),
        ("games.move", "game__seed__lt"),
    ],
)
def test_the_address_cannot_spell_out_a_secret(moderator, label, lookup):
    answer = browser(moderator).get(list_of(label), {lookup: "password"})
    assert answer.status_code == 400


def test_nor_can_the_order_of_a_list(game, moderator):
    client = browser(moderator)
    for label in READABLE:
        columns = ".".join(map(str, range(len(admin.site.get_model_admin(MODELS[label]).list_display) + 2)))
        order = (
            client.get(list_of(label), {"o": f"{columns}.password.seed"})
            .context["cl"]
            .queryset.query.order_by
        )
        assert not {"password", "email", "seed", "snapshot", "secret", "code"} & set(order)


def test_nor_can_a_search_or_autocomplete(game, ana, moderator):
    User.objects.filter(pk=ana.pk).update(email="ana@example.org")
    client = browser(moderator)

    def found(model, field, term):
        query = {"app_label": "games", "model_name": model, "field_name": field, "term": term}
        return [result["text"] for result in client.get("/admin/autocomplete/", query).json()["results"]]

    assert found("seat", "user", "ana") == ["Ana"]
    assert found("seat", "user", "ana@example.org") == found("seat", "user", ana.password) == []
    assert found("seat", "game", game.seed) == found("game", "lobby", game.lobby.secret) == []


def test_view_on_site_gives_away_no_link_to_a_claim_or_an_invitation(ana, guest, moderator):
    for row in (vouching.ask(group_of(ana, guest), guest), Invitation.objects.create()):
        kind = ContentType.objects.get_for_model(row)
        assert browser(moderator).get(f"/admin/r/{kind.pk}/{row.pk}/").status_code == 404


def test_only_the_owner_sanctions_staff_and_never_themselves(moderator, owner, ana, ben):
    ana.is_staff = True
    for actor, target in [(moderator, ana), (moderator, owner), (moderator, moderator), (owner, owner)]:
        with refused("staff"):
            actions.ban(actor, target, "Because", None)
    with refused("not_moderator"):
        actions.warn(ana, ben, "Because")
    actions.mute(owner, moderator, "Because", None)
    with refused("staff"):
        actions.lift(moderator, Sanction.objects.get(), "Because")
