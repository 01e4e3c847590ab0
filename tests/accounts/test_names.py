import pytest
from django.core.exceptions import ValidationError

from accounts.models import BlockedWord, User
from accounts.names import clean_guest_name, clean_name

pytestmark = pytest.mark.django_db

ORDINARY = """
    Ella, Elia, Ilan, Lian, Julia, Emile, Émilie, Zoë, Chloé, Björn, Søren, Łukasz, Nguyễn, İrem, Renée, Rena,
    Chabot, Talbot, Botond, Abbott, Roberto, Cassandra, Bassam, Scunthorpe, Castorina, player_1, player_2,
    Jean-François, O’Brien, D'Arcy, Marie Huard, J. P., McDonald, Élève 10, Élève 11,
    Дмитрий, Νίκος, 李明, さくら, 민준, محمد, שרה, प्रिया, สมศักดิ์, Ọlọ́run
"""


def refusal_of(name):
    with pytest.raises(ValidationError) as caught:
        clean_name(name)
    return caught.value.code


@pytest.fixture(autouse=True)
def _word_list():
    BlockedWord.objects.bulk_create(BlockedWord(word=word) for word in ("ass", "cunt", "Crétin", "gros porc"))


def test_ordinary_names_can_all_live_together():
    for name in map(str.strip, ORDINARY.split(",")):
        assert User.objects.create_user(clean_name(name)).username == name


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
        ("length", ["", "A", "x" * 21, "\u200b\u200b", "\u3164\u3164"]),
        ("characters", ["<b>Ana", "a/b", "..", "-Ana", "😀😀", "Zq\u0301\u0302\u0303"]),
    ],
)
def test_refused_names(ana, code, names):
    assert {name: refusal_of(name) for name in names} == dict.fromkeys(names, code)


def test_a_guest_whose_name_is_taken_gets_a_number():
    for _ in range(12):
        User.objects.create_user(clean_guest_name("Marie-Ève Tremblay B"))
    assert all(len(user.username) <= 20 for user in User.objects.all())
    assert User.objects.filter(username__regex=r"^Marie-Ève Tremb.* \d+$").count() == 11
