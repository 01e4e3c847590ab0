import re

from playwright.sync_api import expect

from games.engine import read_record, replay
from tests.browser.person import (
    DESKTOP,
    LANDSCAPE,
    by_clicking,
    by_keyboard,
    log_in_as_staff,
    play_to_the_end,
    seat_together,
)


def test_three_people_meet_in_a_public_lobby_and_play_to_a_winner(arrive, site):
    ana, ben, cleo = people = [arrive().sign_up(name) for name in ("Ana", "Ben", "Cléo")]
    ana.open_lobby("public", size=3, first_round=1)
    for person in (ben, cleo):  # their front pages were open before the lobby was
        person("#public-tables").click()
        person(f"#join-{ana.slug}").click()
        person.wait_in_lobby()
    expect(ana("#start")).to_have_text("Start the game")
    ana("#start").click()
    for person in people:
        person.wait_at_table()

    play_to_the_end(people, by_clicking)

    record = read_record(ana.page.request.get(f"{ana.page.url}record.json").body())
    winner = record.players[replay(record).winner]
    for name, person in zip(["Ana", "Ben", "Cléo"], people, strict=True):
        expect(person("#verdict")).to_have_text("You win!" if name == winner else f"{winner} wins!")
        expect(person("#fairness")).to_have_attribute("data-result", "checked")
    ben.page.get_by_role("link", name="Move log").first.click()
    expect(ben(".log li").first).to_contain_text(record.players[0])
    with ben.page.expect_download() as download:
        ben("a[download]").click()
    assert read_record(download.value.path().read_bytes()) == record

    ana("#play-again").click()
    ana.wait_in_lobby()
    cleo.page.reload()
    cleo.page.get_by_role("button", name="Join the rematch").click()
    assert cleo.wait_in_lobby() == ana.page.url

    moderator = log_in_as_staff(site, arrive(size=DESKTOP), "Maude")
    moderator.page.goto("/admin/games/game/?q=cleo")
    expect(moderator("#result_list tbody tr")).to_contain_text("Finished")


def test_a_visitor_plays_bots_by_keyboard_alone(arrive):
    visitor = arrive(size=LANDSCAPE)
    keys = visitor.page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            keys.press(key)
            if visitor(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab never reached {selector}")

    visitor.page.goto("/")
    tab_to("#more-ways")
    keys.press("Enter")
    expect(visitor("#quick-game")).to_be_visible()
    for menu in ("[name=level]", "[name=preset]"):
        tab_to(menu)
        keys.press("ArrowDown")
    tab_to("#play-bots")
    keys.press("Enter")
    visitor.wait_at_table()
    keys.press("?")
    expect(visitor("#keys")).to_be_visible()
    keys.press("Escape")
    expect(visitor("#keys")).to_be_hidden()

    play_to_the_end([visitor], by_keyboard)

    expect(visitor("#verdict")).to_be_focused()
    expect(visitor("#standings li")).to_have_count(4)
    expect(visitor("#fairness")).to_have_attribute("data-result", "checked")


def test_a_french_and_an_english_player_share_a_table_on_phones(arrive):
    phone = {"has_touch": True, "is_mobile": True}
    eloise, tom = (
        arrive("Éloïse", locale="fr-CA", **phone),
        arrive("Tom", locale="en-CA", reduced_motion="no-preference", **phone),
    )
    seat_together(eloise, tom, first_round=2)
    eloise("#chat-button").tap()
    eloise("[name=phrase][value=good_luck]").tap()
    expect(eloise("#messages")).to_contain_text("Bonne chance!")
    expect(tom("#messages")).to_contain_text("Good luck!")
    eloise("#chat [data-close]").tap()

    play_to_the_end([eloise, tom])

    expect(eloise("#feed")).to_contain_text("gagné la partie")
    expect(tom("#feed")).to_contain_text("won the game")
    assert not re.search(r"played|drew|passed", eloise("#spoken").text_content())
    assert not re.search(r"joué|pigé", tom("#spoken").text_content())


def test_an_abusive_guest_is_reported_muted_and_banned_and_the_game_goes_on(arrive, site):
    host, guest = arrive("Rosalie", DESKTOP), arrive(size=DESKTOP)
    host.open_lobby("private", size=3, first_round=2)
    guest.page.goto(host(".copy-link input").input_value())
    guest.page.fill("[name=name]", "Rustre")
    guest("#join").click()
    guest.wait_in_lobby()
    insult = "<b>You</b> are all idiots"
    guest("#chat-form input").fill(insult)  # a draft, which the start of the game does not lose
    expect(host("#start")).to_have_text("Add a bot and start")
    host("#start").click()
    host.wait_at_table()
    guest.wait_at_table()

    guest("#chat-form input").press("Enter")
    expect(host("#messages")).to_contain_text(insult)
    expect(guest("#chat-form input")).to_have_value("")
    host("#messages .flag").click()
    host.page.fill("[name=reason]", "Insults")
    host("#send-report").click()
    host.wait_at_table()

    moderator = log_in_as_staff(site, arrive(size=DESKTOP), "Marius")
    moderator(".overview").get_by_role("link", name="Rustre").first.click()
    expect(moderator(".reported")).to_contain_text(insult)

    def decide(action, reason):
        moderator.page.check(f"[name=action][value={action}]")
        moderator.page.fill("[name=reason]", reason)
        moderator(".decision [type=submit]").click()
        expect(moderator(".case")).to_contain_text(reason)

    decide("mute", "No insults")
    expect(guest("#notices")).to_contain_text(
        re.compile("muted you.*No insults.*ends on.*owner@example.org", re.S)
    )
    expect(host("#notices")).to_contain_text("handled your report")
    host("#notices button").click()
    guest.expected_errors.append("403")
    guest("#chat-form input").fill("Still here")
    guest.page.keyboard.press("Enter")
    expect(guest("#toast")).to_contain_text("muted")
    expect(guest("#chat-form input")).to_have_value("Still here")

    decide("ban", "Came back for more")
    expect(guest("h1")).to_have_text("You are banned")
    expect(guest("main")).to_contain_text("Came back for more")
    play_to_the_end([host])
    ended = host.page.request.get(f"/table/{host.slug}/record.json").json()["ended"]
    assert ended == "won"
