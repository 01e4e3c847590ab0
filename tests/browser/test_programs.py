from playwright.sync_api import expect

from tests.browser.inspector import Inspector
from tests.browser.person import play_to_the_end
from tests.support.running_programs import example_playing


def test_someone_makes_a_bot_and_a_host_plays_it(arrive, site):
    inspect, owner, host = Inspector(), arrive("Geneviève", locale="fr-CA"), arrive("Ben")
    owner.page.goto("/accounts/")
    owner("#my-bots").click()
    owner("[name=name]").fill("Gros Bras")
    owner("#make-bot").dblclick()
    token = owner("#token").input_value()
    inspect(owner)
    with example_playing(site, token) as bot:
        assert "online" in bot.stdout.readline()
        host.open_lobby("private", first_round=1)
        host("#add-program").click()
        host("#programs button").click()
        expect(host("#lobby")).to_contain_text("Geneviève / Gros Bras")
        host("#start").click()
        host.wait_at_table()
        play_to_the_end([host])
        host("#play-again").click()
        expect(host("#lobby")).to_contain_text("Geneviève / Gros Bras")
    for path in ("/api/", "/leaderboard/bots/", "/accounts/bots/"):
        inspect(owner, path)
    expect(owner("#token")).to_have_count(0)
    assert inspect.violations == []
