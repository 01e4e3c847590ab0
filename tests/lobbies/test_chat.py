from datetime import timedelta

from django.db.models import F

from accounts.models import BlockedWord
from games.lobbies import chat
from games.models import ChatMessage, Lobby
from games.people import blocks
from tests.support.cast import browser, finished_game, open_lobby, refused, start_game, text_of


def seen_by(user, lobby):
    return text_of(browser(user).get(lobby.get_absolute_url() + "poll/"))


def test_a_message_is_one_tidy_line_of_limited_length(ana):
    lobby = open_lobby(ana)
    assert chat.say(lobby.pk, ana, " two\n\0lines\u202e 👩\u200d🚀").text == "two lines 👩\u200d🚀"
    assert chat.say(lobby.pk, ana, "é" * 200)
    with refused("too_long"):
        chat.say(lobby.pk, ana, "é" * 201)
    for text, phrase in [(" \u200b", ""), ("hello", "no such phrase")]:
        with refused("empty"):
            chat.say(lobby.pk, ana, text, phrase)


def test_chat_is_limited_in_rate_across_tables(ana):
    one, other = open_lobby(ana), open_lobby(ana)
    for number in range(6):
        chat.say(one.pk, ana, str(number))
    with refused("chat_rate"):
        chat.say(other.pk, ana, "hello")
    ChatMessage.objects.update(created_at=F("created_at") - timedelta(seconds=15))
    assert chat.say(other.pk, ana, "hello")


def test_the_word_list_catches_whole_words_only(ana):
    lobby = open_lobby(ana)
    BlockedWord.objects.create(word="Con")
    for text in ("CON!", "quel çôn", "c\u200bon"):
        with refused("blocked_word"):
            chat.say(lobby.pk, ana, text)
    assert chat.say(lobby.pk, ana, "Le concours continue, faucon")


def test_who_has_only_the_phrases(ana, guest):
    public, private, children = (open_lobby(ana, guest, public=public) for public in (True, False, False))
    Lobby.objects.filter(pk=children.pk).update(phrases_only=True)
    assert chat.say(private.pk, guest, "typed")
    for lobby, person in [(public, guest), (children, ana)]:
        with refused("phrases_only"):
            chat.say(lobby.pk, person, "typed")
        message = chat.say(lobby.pk, person, "smuggled", phrase="good_luck")
        assert (message.text, message.phrase) == ("", "good_luck")
        assert "Good luck!" in seen_by(ana, lobby)


def test_spectators_neither_talk_nor_listen(ana, stranger):
    lobby = start_game(ana).lobby
    chat.say(lobby.pk, ana, "between us")
    with refused("not_present"):
        chat.say(lobby.pk, stranger, phrase="hello")
    assert "between us" not in seen_by(stranger, lobby)


def test_blocking_hides_chat_from_the_blocker_alone(ana, ben, cleo):
    lobby = open_lobby(ana, ben, cleo)
    chat.say(lobby.pk, ben, "tiresome")
    blocks.set_blocked(ana, ben, blocked=True)
    assert ["tiresome" in seen_by(person, lobby) for person in (ana, ben, cleo)] == [False, True, True]
    with refused("self"):
        blocks.set_blocked(ana, ana, blocked=True)


def test_a_block_redraws_a_table_where_people_linger(ana, ben):
    revision = finished_game(ana, ben).lobby.revision
    blocks.set_blocked(ana, ben, blocked=True)
    assert Lobby.objects.get().revision > revision


def test_a_double_tap_says_it_once(ana):
    lobby = open_lobby(ana)
    assert chat.say(lobby.pk, ana, phrase="hello") == chat.say(lobby.pk, ana, phrase="hello")
    ChatMessage.objects.update(created_at=F("created_at") - timedelta(seconds=3))
    chat.say(lobby.pk, ana, phrase="hello")
    assert lobby.messages.count() == 2
