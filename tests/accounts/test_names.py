import pytest
from django.core.exceptions import ValidationError

from accounts.models import BlockedWord, User
from accounts.names import clean_display_name, clean_handle, distinct_names

pytestmark = pytest.mark.django_db

ORDINARY = """
    Ella, Elia, Ilan, Lian, Julia, Emile, Émilie, Zoë, Chloé, Björn, Søren, Łukasz, Nguyễn, İrem, Renée, Rena,
    Chabot, Talbot, Botond, Abbott, Roberto, Cassandra, Bassam, Scunthorpe, Castorina, player_1, player_2,
    Jean-François, O’Brien, D'Arcy, Marie Huard, J. P., McDonald, Élève 10, Élève 11,
    Jean-François Tremblay, Maman!, Léa 😊, (Papa), Mme Côté #2, Zoé & Max,
    Дмитрий, Νίκος, 李明, さくら, 민준, محمد, שרה, प्रिया, สมศักดิ์, Ọlọ́run
"""


def refusal_of(name):
    with pytest.raises(ValidationError) as caught:
        clean_handle(name)
    return caught.value.code


@pytest.fixture(autouse=True)
def _word_list():
    BlockedWord.objects.bulk_create(BlockedWord(word=word) for word in ("ass", "cunt", "Crétin", "gros porc"))


def test_ordinary_names_can_all_live_together():
    for name in map(str.strip, ORDINARY.split(",")):
        assert User.objects.create_user(clean_handle(name)).username == name


@pytest.mark.parametrize(
    ("taken", "imitations"),
    [
        ("Alice", ["Аlice", "Alicе", "AIice", "A1ice", "Al1ce", "ALІCE", "ALICE.", "Alice_", "A lice"]),
        ("Marco", ["Marc0", "Μarco", "rnarco", "Marcο"]),
        ("Ian", ["lan", "Ιan"]),
    ],
)
def test_look_alikes(taken, imitations):
    User.objects.create_user(taken)
    assert {refusal_of(name) for name in imitations} == {"look_alike"}


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("taken", ["ANA", "Ａｎａ", "A\u200bna", "An\u034fa", "Anà"]),
        ("reserved", ["Castor", "beluga", "Саstor", "Castor 2", "Huard_7", "Bot 1", "B0T", "Bot1"]),
        ("reserved", ["EasyBot", "Robot", "Anonymous", "Modérateur", "Crazy8", "Easy B0t"]),
        ("blocked_word", ["CRETIN", "Big Ass", "BigAss", "ass_99", "Gros-Porc", "as\u034fs"]),
        ("length", ["", "A", "x" * 31, "\u200b\u200b", "\u3164\u3164"]),
        ("characters", ["a/b", "a@b.ca", "..", "😀😀", "Zq\u0301\u0302\u0303"]),
    ],
)
def test_refused_names(ana, code, names):
    assert {name: refusal_of(name) for name in names} == dict.fromkeys(names, code)


def test_a_display_name_need_not_be_free():
    User.objects.create_user("Marie-Ève")
    assert [clean_display_name(name) for name in (" Marie-Ève ", "Marie Eve", "a/b")] == [
        "Marie-Ève",
        "Marie Eve",
        "a/b",
    ]


def test_names_that_look_alike_are_numbered_at_one_table_and_an_account_keeps_its_own():
    names = [
        ("Bob", True),
        ("Bסb", True),
        ("Bob", False),
        ("Bob 2", True),
        ("x" * 30, True),
        ("x" * 30, True),
    ]
    people = [
        User.objects.create_user(f"user {n}", display_name=name, is_guest=guest)
        for n, (name, guest) in enumerate(names)
    ]
    shown = distinct_names(reversed(people))
    assert [shown[user.pk] for user in people] == [
        "Bob 2",
        "Bסb 3",
        "Bob",
        "Bob 2 2",
        "x" * 30,
        "x" * 28 + " 2",
    ]
