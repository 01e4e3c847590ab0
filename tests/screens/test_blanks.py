"""A template is given a marker for each blank, so it may only print one or ask whether it is empty."""

import re

import pytest
from django.template.base import Lexer, TokenType

from crazy8site.page_version import all_templates
from games.screens.region import region, render

# shown_name and name_tag only replace an empty name, and tell_line only prints the names that it is given.
_PRINTED = r"blank\.\w+(\|shown_name|\|name_tag)?"
_ALLOWED = {
    TokenType.VAR: re.compile(_PRINTED),
    TokenType.BLOCK: re.compile(
        rf"(el)?if (not )?blank\.\w+|blocktranslate( trimmed)? with( \w+={_PRINTED})+( trimmed)?"
        r"|tell_line events by_me to_me( blank\.\w+)+"
    ),
}


def misuses(source):
    tokens = [token for token in Lexer(source).tokenize() if token.token_type in _ALLOWED]
    with_blanks = [token for token in tokens if re.search(r"\bblank\b", token.contents)]
    found = [t.contents for t in with_blanks if not _ALLOWED[t.token_type].fullmatch(t.contents)]
    return found + [t.contents for t in tokens if with_blanks and t.contents.startswith("filter ")]


def test_no_template_does_more_with_a_blank_than_print_it():
    sources = {path.name: path.read_text(encoding="utf-8") for path in all_templates().values()}
    assert "blank.name" in sources["status.html"]
    assert {name: found for name, source in sources.items() if (found := misuses(source))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "{{ blank.name|upper }}",
        "{{ blank.name|truncatechars:5 }}",
        "{{ blank.name|capfirst }}",
        "{{ blank.name.0 }}",
        "{% if blank.name == 'Ana' %}{% endif %}",
        "{% with name=blank.name %}{{ name|upper }}{% endwith %}",
        "{% blocktranslate with name=blank.name|upper %}{{ name }}{% endblocktranslate %}",
        "{% blocktranslate with name=blank.name asvar said %}{{ name }}{% endblocktranslate %}",
        "{% filter upper %}{{ blank.name }}{% endfilter %}",
    ],
)
def test_a_misuse_is_found(source):
    assert len(misuses(source)) == 1


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Cléo", "Cléo"),
        ("<b>&'\"", "&lt;b&gt;&amp;&#x27;&quot;"),
        ("100%s {x}", "100%s {x}"),
        ("", "Anonymous"),
    ],
)
def test_a_blank_is_escaped_and_otherwise_printed_as_it_is(name, shown):
    assert f">{shown}</bdi> to play" in render(region("status", i_am_next=True).filled(name=name), "en")
