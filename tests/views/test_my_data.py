import json

from accounts.models import User
from games.engine import read_record, replay
from games.lobbies import chat
from games.models import ChatMessage, Lobby, Report
from games.moderation import actions, reports
from games.people import blocks
from tests.support.cast import (
    PASSWORD,
    browser,
    finished_game,
    open_lobby,
    play_out,
    start_game,
    table_of,
    text_of,
)


def test_the_download_has_mine_and_nobody_elses(ana, ben, stranger, moderator):
    over, running = finished_game(ana, ben), start_game(ana, ben)
    chat.say(running.pk, ana, "Mine")
    chat.say(running.pk, ben, "Not mine")
    blocks.set_blocked(ana, ben, blocked=True)
    blocks.set_blocked(stranger, ana, blocked=True)
    reports.file_report(stranger, ana, "name", "Told on her", None, None)
    reports.file_report(ana, ben, "conduct", "Slow", None, running.lobby)
    actions.warn(moderator, ana, "Be kind")

    download = browser(ana).post("/accounts/data.json")
    data = download.json()
    assert (data["account"]["username"], data["career"]["games"], data["players_blocked"]) == (
        "Ana",
        1,
        ["Ben"],
    )
    assert [line["text"] for line in data["chat"]] == ["Mine"]
    assert [row["reason"] for row in data["reports_made"] + data["sanctions"]] == ["Slow", "Be kind"]
    assert data["games"][0]["record"] is None
    assert replay(read_record(json.dumps(data["games"][1]["record"]).encode())) == table_of(over).state
    for withheld in ("Stranger", "Told on her", "Not mine", "Maude", ana.password):
        assert withheld not in download.text


def test_deleting_takes_the_password_unless_there_is_none(ana, guest):
    assert "not your password" in text_of(browser(ana).post("/accounts/delete/", {"password": "wrong"}))
    assert "has been deleted" in text_of(browser(guest).post("/accounts/delete/", follow=True))
    assert list(User.objects.all()) == [ana]


def test_other_peoples_games_outlive_an_account(ana, ben):
    over, running = finished_game(ana, ben), start_game(ana, ben, first_round=2, match_rank=True)
    waiting = open_lobby(ana, ben)
    reports.file_report(ben, ana, "message", "Rude", chat.say(running.pk, ana, "Goodbye"), None)
    browser(ana).post("/accounts/delete/", {"password": PASSWORD})

    assert Lobby.objects.get(pk=waiting.pk).host == ben
    assert not ChatMessage.objects.exists()
    assert (Report.objects.get().accused_name, Report.objects.get().evidence[0]["text"]) == ("Ana", "Goodbye")
    assert play_out(running).status == "won"
    client = browser(ben)
    for game in (over, running):
        record = read_record(client.get(game.get_absolute_url() + "record.json").content)
        assert (record.players, replay(record)) == (("Anonymous", "Ben", "Castor"), table_of(game).state)
    for page in ("", "log/", "review/", "review/analysis/"):
        words = text_of(client.get(over.get_absolute_url() + page)).replace(",", " ").split()
        assert ("Anonymous" in words, "Ana" in words) == (True, False)
    assert browser(ben).post(over.get_absolute_url() + "rematch/", follow=True).status_code == 200
