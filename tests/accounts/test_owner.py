from importlib import import_module
from types import SimpleNamespace

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from accounts.models import User
from accounts.models.sanction import FOR_GOOD
from tests.accounts.test_password_reset import ask_for_reset
from tests.accounts.test_signing_in import sign_up
from tests.support.cast import browser, text_of

pytestmark = pytest.mark.django_db
RIGHTS = ("is_active", "is_staff", "is_superuser")


def untick(owner, right):
    form = {name: "on" for name in RIGHTS if name != right}
    page = browser(owner).post(f"/admin/accounts/user/{owner.pk}/change/", form)
    owner.refresh_from_db()
    return text_of(page)


@pytest.mark.locking
@pytest.mark.parametrize("right", RIGHTS)
def test_an_owner_steps_down_only_once_another_can_get_in(owner, ana, right):
    heir, able = User.objects.filter(pk=ana.pk), dict.fromkeys(RIGHTS, True) | {"banned_until": None}
    for unable in (*({name: False} for name in RIGHTS), {"banned_until": FOR_GOOD}):
        heir.update(**able | unable)
        assert "Make another owner first" in untick(owner, right)
        assert getattr(owner, right)
    heir.update(**able)
    untick(owner, right)
    assert not getattr(owner, right)


def test_the_address_given_to_createsuperuser_gets_reset_mail(with_mail, mailoutbox):
    call_command("createsuperuser", username="Julie", email="Julie@example.org", interactive=False)
    ask_for_reset("julie@example.org")
    assert [sent.to for sent in mailoutbox] == [["julie@example.org"]]


def test_an_upgrade_confirms_that_address_but_none_typed_at_sign_up(with_mail):
    sign_up(browser(), "Promoted", email="typo@example.org")
    User.objects.create_user("Julie", "Julie@example.org")
    visited = User.objects.create_user("Marc", "marc@example.org")
    browser(visited).get("/accounts/email/")  # which lists the address as not confirmed
    User.objects.update(is_staff=True, is_superuser=True)
    User.objects.create_user("Player", "player@example.org")
    migration = import_module("accounts.migrations.0007_confirm_owners_addresses")
    migration.confirm(apps, SimpleNamespace(connection=connection))
    confirmed = EmailAddress.objects.filter(verified=True).values_list("email", flat=True)
    assert sorted(confirmed) == ["julie@example.org", "marc@example.org"]
