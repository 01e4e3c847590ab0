import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.contrib.auth.hashers import MD5PasswordHasher

from tests.accounts.test_mailed_links import reset_link
from tests.accounts.test_password_reset import NEW, choose_password
from tests.accounts.test_rate_limits import LOCKED_OUT
from tests.accounts.test_signing_in import log_in
from tests.support.cast import PASSWORD, browser, text_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]
FAMILY, UNKNOWN = "family@example.org", "nobody@example.org"


def give_address(user, password=PASSWORD, confirmed=True):
    user.set_password(password)
    user.save()
    EmailAddress.objects.create(user=user, email=FAMILY, verified=confirmed)


def who_logs_in(typed, password=PASSWORD):
    log_in(client := browser(), typed, password)
    return get_user(client).username


def answer_to(typed, password="a guess"):
    return text_of(log_in(browser(), typed, password))


@pytest.mark.parametrize("typed", [FAMILY, "Family@Example.ORG", f" {FAMILY}\u00a0", "family@example. org"])
def test_a_confirmed_address_logs_in(client, ana, typed):
    give_address(ana)
    assert "Your name or confirmed email address" in text_of(client.get("/accounts/login/"))
    assert who_logs_in(typed) == "Ana"


def test_an_unconfirmed_address_is_answered_as_an_unknown_one(ana):
    give_address(ana, confirmed=False)
    assert who_logs_in(FAMILY) == ""
    assert answer_to(FAMILY, PASSWORD) == answer_to(UNKNOWN, PASSWORD)


def test_a_closed_account_does_not_log_in(ana):
    ana.is_active = False
    give_address(ana)
    assert who_logs_in(FAMILY) == who_logs_in("Ana") == ""


def test_the_password_picks_the_account_and_a_success_counts_against_nobody(ana, ben):
    give_address(ana)
    give_address(ben, "his own password")
    assert {who_logs_in(FAMILY) for _ in range(10)} == {"Ana"}
    assert who_logs_in(FAMILY, "his own password") == "Ben"


def test_a_password_that_fits_several_accounts_asks_for_the_name(ana, ben, cleo):
    give_address(ana)
    give_address(ben)
    give_address(cleo, "her own password")
    assert "password: Ana, Ben. Log in with your name." in answer_to(FAMILY, PASSWORD)
    assert (who_logs_in(FAMILY), who_logs_in("Ben")) == ("", "Ben")


def test_guesses_by_name_and_by_address_share_one_count(ana, wait):
    give_address(ana)
    for typed in ["Ana", FAMILY] * 3 + ["Ana"]:
        answer_to(typed)
        wait(1)  # allauth tells attempts apart by their time
    assert who_logs_in(FAMILY) == "Ana"
    answer_to(FAMILY)
    assert who_logs_in("Ana") == who_logs_in(FAMILY) == ""
    wait(301)
    assert who_logs_in("Ana") == who_logs_in(FAMILY) == "Ana"


def test_a_locked_account_is_not_swapped_for_a_relative_with_the_same_password(ana, ben):
    give_address(ana)
    give_address(ben)
    for _ in range(8):
        answer_to("Ana")
    assert (who_logs_in(FAMILY), who_logs_in("Ben")) == ("", "Ben")


def test_locking_a_name_does_not_show_which_address_is_its_own(ana):
    give_address(ana)
    for _ in range(8):
        answer_to("Ana")
    known, unknown = ([answer_to(address) for _ in range(9)] for address in (FAMILY, UNKNOWN))
    assert known == unknown
    assert [LOCKED_OUT in answer for answer in known] == [False] * 8 + [True]


def test_a_failure_checks_as_many_passwords_for_a_family_as_for_an_unknown_address(ana, ben, monkeypatch):
    give_address(ana)
    give_address(ben)
    hashed, encode = [], MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *args: hashed.append(args[1]) or encode(*args))
    answer_to(FAMILY, "first guess")
    answer_to(UNKNOWN, "second guess")
    assert hashed.count("first guess") == hashed.count("second guess") > 1


def test_a_new_password_works_at_once_by_address(ana):
    give_address(ana)
    for _ in range(8):
        answer_to(FAMILY)
    choose_password(reset_link(ana))
    assert who_logs_in(FAMILY, NEW) == "Ana"
