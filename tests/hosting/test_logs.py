import logging

import httpx
import pytest
from django.urls import reverse

from crazy8site.hosting.logs import DiscreetFormatter
from tests.hosting.stored import ask


def logged(message):
    return DiscreetFormatter().format(logging.makeLogRecord({"msg": message}))


@pytest.mark.parametrize(
    ("page", "arguments"),
    [
        ("table", ["s3cret"]),
        ("review", ["s3cret"]),
        ("seat_link", ["s3cret"]),
        ("group", [1, "s3cret0123456789"]),
        ("tournament", ["s3cret0123456789"]),
        ("entry_link", ["s3cret"]),
        ("ask_to_join", ["s3cret"]),
        ("invitation", ["s3cret"]),
        ("account_confirm_email", ["MQ:s3cret"]),
        ("account_reset_password_from_key", ["1", "abc-s3cret"]),
    ],
)
def test_links_that_let_someone_in_are_masked(page, arguments):
    assert "s3cret" not in logged(f"Internal Server Error: {reverse(page, args=arguments)}")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("<WebRequest uri=/login/?next=%2Fseat%2Fabc method=GET>", "<WebRequest uri=/login/?*** method=GET>"),
        ("no answer from redis://:p@ss@redis/0", "no answer from redis://:***@redis/0"),
        (
            "violates a check\nDETAIL:  Failing row contains (1, seed)\nnext",
            "violates a check\nDETAIL: ***\nnext",
        ),
        ('File "/games/views/table.py", line 3', 'File "/games/views/table.py", line 3'),
    ],
)
def test_only_the_secret_part_is_masked(message, expected):
    assert logged(message) == expected


def test_a_real_failure_is_logged_with_its_cause_and_without_its_token(stored_site):
    with stored_site as site:
        ask(site.folder / "crazy8.sqlite3", "DROP TABLE accounts_invitation")
        response = httpx.get(f"{site.url}/accounts/invitation/s3cret/", trust_env=False, timeout=30)
    assert response.status_code == 500
    assert "Internal Server Error: /accounts/invitation/***/" in site.log
    assert "no such table" in site.log
    assert "s3cret" not in site.log
