import re
import subprocess
import sys
from typing import get_args

import pytest
from django.utils import translation

from crazy8site.page_version import all_templates
from games.analysis import REASONS
from games.engine import Event
from games.engine.actions import EventKind
from games.narration import advice, events, feed, records, refusals
from games.narration.events import tell
from games.play.table import TableEventKind
from tests.support.servers import ROOT


def test_every_string_is_translated():
    result = subprocess.run(
        [sys.executable, ROOT / "scripts/messages.py", "--check"], capture_output=True, text=True
    )
    assert (result.stdout, result.stderr, result.returncode) == ("", "", 0)


def test_no_template_holds_words_outside_a_translation():
    for path in all_templates().values():
        text = re.sub(
            r"{% blocktranslate.*?{% endblocktranslate %}", "", path.read_text(encoding="utf-8"), flags=re.S
        )
        text = re.sub(
            r"{% block (?:width|theme_colour) %}.*?{% endblock %}|{%.*?%}|{{.*?}}|{#.*?#}",
            "",
            text,
            flags=re.S,
        )
        text = re.sub(r'<code translate="no">.*?</code>', "", text)
        spoken = re.findall(r'(?:aria-label|placeholder|title|alt)="([^"]*)"', text)
        text = re.sub(r"<[^>]*>|&\w+;|Crazy", " ", " ".join([text, *spoken]))
        assert re.findall(r"[^\W\d]{2,}", text) == [], path


def test_every_code_has_a_sentence():
    checks = (ROOT / "games/engine/checks.py").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:return|else) "([a-z_]+)"', checks)) == set(refusals.SENTENCES)
    reader = (ROOT / "games/engine/reader.py").read_text(encoding="utf-8")
    assert set(re.findall(r'MalformedRecord\(\s*"(\w+)"', reader)) <= set(records.SENTENCES)
    assert {*get_args(EventKind), *get_args(TableEventKind)} == {*events.SENTENCES, *feed.DEEDS}
    assert set(get_args(EventKind)) <= {*feed.DEEDS, *feed.EFFECTS, "caught"}
    assert set(REASONS) == set(advice.SENTENCES)


@pytest.mark.parametrize(
    ("language", "event", "sentence"),
    [
        ("fr", Event("drew_penalty", 0, number=0), "Ana pige 0 carte de pénalité."),
        ("en", Event("drew_penalty", 0, number=0), "Ana takes 0 penalty cards."),
        ("fr", Event("drew_penalty", 0, number=2), "Ana pige 2 cartes de pénalité."),
        ("fr", Event("played", 0, ("QH",), "C"), "Ana joue dame de cœur et demande du trèfle."),
    ],
)
def test_sentences(language, event, sentence):
    with translation.override(language):
        assert tell(event, ["Ana"]) == sentence


def test_the_language_comes_from_the_browser_and_then_from_the_switch(client, db):
    french = {"headers": {"Accept-Language": "fr-CA,fr;q=0.9,en;q=0.5"}}
    assert "Comment jouer" in client.get("/rules/", **french).text
    switched = client.post("/language/", {"language": "en", "next": "/rules/"}, **french)
    assert switched.cookies["django_language"]["max-age"] == 365 * 24 * 3600
    assert "How to play" in client.get("/rules/", **french).text
