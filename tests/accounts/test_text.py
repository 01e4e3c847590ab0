import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import BlockedWord
from accounts.text import fold, look_alike, skeleton, tidy, words


def tags(letters):
    return "".join(chr(0xE0000 + ord(letter)) for letter in letters)


def flag(region):
    return "🏴" + tags(region + "\x7f")


PERSIAN = "می\u200cخواهم"
INVISIBLE = "\u200b\u200c\u200d\u200e\u202e\u2066\u2060\ufeff\u00ad\u034f\ufe0f\u3164\u115f" + tags("a\x7f")
TRICKY_TEXT = st.text(st.sampled_from([*INVISIBLE, *" \u2800\u0301aIl|میक्🏴👩סß\ud800"]) | st.characters())


@pytest.mark.parametrize(
    "text",
    [
        PERSIAN,
        "क्\u200dष क्\u200cष",
        "അവന്\u200d ಕನ್\u200c",
        f"Go {flag('gbsct')}{flag('gbeng')} {flag('caqc')} 🇨🇦!",
        "👨\u200d👩\u200d👧 👩🏽\u200d🚀 🏳\ufe0f\u200d🌈 🏴\u200d☠\ufe0f 🙂\u200d↔\ufe0f",
        "❤\ufe0f 8\ufe0f\u20e3",
    ],
)
def test_invisible_characters_stay_where_they_shape_a_word_or_an_emoji(text):
    assert tidy(text) == text


@pytest.mark.parametrize(
    ("typed", "tidied"),
    [
        ("A\u200cn\u200da \u202eB\u200d", "Ana B"),
        (f"\u200c{PERSIAN}\u200c", PERSIAN),
        ("می\u200f\u200c\u200cخواهم", PERSIAN),
        ("😊\u200d a\u200d😊", "😊 a😊"),
        ("Hi" + tags("gbsct\x7f"), "Hi"),
        (flag("a whole hidden message"), "🏴"),
        (flag("gbsct") + tags("more"), flag("gbsct")),
        ("e\u200b\u0301\tb\n", "é b"),
    ],
)
def test_stray_ones_go(typed, tidied):
    assert tidy(typed) == tidied


@given(st.text(INVISIBLE + " \u2800"))
def test_a_text_of_only_invisible_characters_is_empty(text):
    assert tidy(text) == fold(text) == skeleton(text) == ""


@pytest.mark.django_db
@pytest.mark.parametrize("word", ["crétin", "احمق"])
def test_invisible_characters_do_not_hide_a_word(word):
    BlockedWord.objects.create(word=word)
    for character in INVISIBLE:
        disguised = tidy(character.join(word))
        assert (fold(disguised), words(disguised)) == (fold(word), [fold(word)])
        assert BlockedWord.objects.found_in(f"{flag('gbsct')}{disguised}!")


@pytest.mark.parametrize(
    ("name", "stored_key"),
    [
        ("Marie-Ève O’Neil", "marie-eve o'neil"),
        ("Cœur Straße_2", "coeur strasse_2"),
        ("İrem J. P.", "irem j. p."),
        ("민준", "\u1106\u1175\u11ab\u110c\u116e\u11ab"),
        ("प्रिया", "परिया"),
        ("An\u034fa\ufe0f", "ana"),
        ("שרה محمد", "שרה محمد"),
    ],
)
def test_stored_names_keep_their_keys(name, stored_key):
    assert fold(name) == stored_key


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Bob", "Bסb", True),
        ("Bob", "Bهb", True),
        ("Alice", "Aוice", True),
        ("Ella", "E||a", True),
        ("Maman", "Maman!", True),
        ("Léa", "Léa 😊", True),
        ("❤", "❤\ufe0f", True),
        ("😊", "🎉", False),
        ("!!", "??", False),
        ("Ella", "Elia", False),
        ("Bob", "Bobby", False),
        ("Bob", "", False),
        ("שרה", "דוד", False),
    ],
)
def test_look_alikes(one, other, alike):
    assert look_alike(one, other) == look_alike(other, one) == alike


@given(TRICKY_TEXT, TRICKY_TEXT)
def test_any_text_can_be_tidied_and_compared(one, other):
    assert tidy(tidy(one)) == tidy(one)
    assert fold(tidy(one)) == fold(one)
    assert look_alike(one, one)
    assert not look_alike(one, other) or skeleton(one) == skeleton(other)
