import pytest

from games.lobbies import chat
from games.moderation import reports
from tests.support.cast import play_out, start_game


@pytest.fixture
def game(ana, ben, guest):
    game = start_game(ana, ben, guest, public=False)
    play_out(game, moves=4)
    return game


@pytest.fixture
def report(game, ana, ben):
    """Ana reports what Ben said during a game."""
    chat.say(game.pk, ana, phrase="good_luck")
    return reports.file_report(ana, ben, "message", "He is rude", chat.say(game.pk, ben, "Insult"), None)
