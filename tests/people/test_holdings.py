from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games.groups import membership, organising
from games.groups.scoreboard import scoreboard_of
from games.models import Lobby, PlayerGroup
from games.people import holdings
from tests.support.groups import group_of, result_in


def test_every_relation_to_a_user_is_declared_once():
    """Hidden relations count. A many-to-many field is found by its table of links."""
    pointing = [
        f"{relation.related_model.__name__}.{relation.field.name}"
        for relation in User._meta.get_fields(include_hidden=True)
        if relation.auto_created and not relation.concrete and not relation.many_to_many
    ]
    assert sorted(pointing) == sorted(name for one in holdings.HOLDINGS for name in one.relations.split())


def test_a_merge_changes_no_past_champion(ana, ben, cleo, guest):
    group = group_of(ana, ben, guest)
    result_in(group, timezone.now(), guest, ben, ana)
    membership.leave(group.pk, guest)
    organising.start_new_season(group.pk, ana)
    holdings.merge(guest, cleo)
    assert scoreboard_of(PlayerGroup.objects.get()).past_seasons[0][2:] == ((ben.pk,), 30)


def test_joining_a_group_rewrites_none_of_its_past_lobbies(ana, ben, cleo):
    group = group_of(ana, ben)
    last_year = timezone.now() - timedelta(days=365)
    result_in(group, last_year, ana, ben, None)
    Lobby.objects.update(seen_at=last_year, revision=7)
    membership.join(group.pk, cleo, group.invite)
    assert Lobby.objects.get().revision == 7
