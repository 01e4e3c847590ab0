"""A group's two evenings, a week and a server restart apart, with four people and a TV."""

from pprint import pformat

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import arrivals
from tests.browser.inspector import Inspector
from tests.browser.person import play_to_the_end, seat_together
from tests.browser.sight import covered
from tests.support.servers import Site

TV = {"width": 1920, "height": 1080}
IN_FRENCH = {"locale": "fr-CA"}
A_WEEK_PASSES = """
from datetime import timedelta
from django.db.models import F
week = timedelta(days=7)
User.objects.update(last_seen=F("last_seen") - week)
Lobby.objects.update(seen_at=F("seen_at") - week)
Game.objects.update(ended_at=F("ended_at") - week)
"""


@pytest.fixture
def site():
    with Site(CRAZY8_RATE_LIMITS="off") as server:
        yield server
        assert "Traceback" not in server.log, server.log


def put_on_tv(person, tv):
    person("#show-on-tv").click()
    tv.page.goto("/tv/")
    tv("#tv-code").fill(person("#digits").text_content())
    tv.page.keyboard.press("Enter")
    expect(person("#connected li")).to_have_count(1)
    person("#back").click()


def address_in_qr_code(site):
    [(token,)] = site.sql("SELECT token FROM games_display")
    return f"/tv/ask/{token}/"


def points_on(person, period):
    rows = person(f"[data-period={period}] tbody tr")
    return {row.locator("bdi").text_content(): row.locator("b").text_content() for row in rows.all()}


def test_two_evenings(chromium, site):
    with arrivals(chromium, site) as arrive:
        julie, mamie, tom, lea = family = [arrive(**IN_FRENCH) for _person in range(4)]
        tv, inspect = arrive(size=TV, **IN_FRENCH), Inspector()

        # Julie makes the group. Two come by its link and its code, and one by the TV's QR code.
        julie.page.goto("/play/")
        julie("#new-group").click()
        julie("[name=group_name]").fill("Chez Julie")
        julie("[name=name]").fill("Julie")
        julie("#create").dblclick()
        link, code = julie(".copy-link input").input_value(), julie("#code").text_content()
        julie("#usual-rules").click()
        julie("#house-rules summary").click()
        julie("[name=length][value='1']").check()
        julie("[name=preset][value=suit-or-rank]").check()
        julie("#create").click()
        put_on_tv(julie, tv)
        mamie.page.goto(f"{link}).")
        tom.page.goto("/join/")
        tom("#code").fill(code.lower())
        tom.page.keyboard.press("Enter")
        for person, name in ((mamie, "Grand-maman"), (tom, "Tom")):
            person("[name=name]").fill(name)
            person("#join").click()
            expect(person("#here")).to_contain_text("Julie")
        expect(tv("#gathering")).to_contain_text("Grand-maman")
        inspect(tv)

        tom.page.goto("/rules/")
        julie("#play").click()
        table = julie.wait_in_lobby()
        expect(mamie("#play")).to_contain_text("Prendre place")
        mamie("#play").click()
        tom("#notices a").click()
        tom("#join").click()
        lea.page.goto(address_in_qr_code(site))
        lea("[name=name]").fill("Léa")
        lea("#ask").click()
        expect(julie("#notices")).to_contain_text("Léa demande à jouer")
        julie("#notices .primary").click()
        assert [person.wait_in_lobby() for person in family] == [table] * 4
        expect(tv("#gathering li")).to_have_count(4)

        julie("#start").click()
        for person in (*family, tv):
            person.wait_at_table()
        assert not tv("#hand, #chat, a").count()
        assert julie.slug not in tv.page.content()
        tom(".bar [data-sheet=menu]").click()
        tom("#only-my-hand").click()
        expect(tom(".felt")).to_be_hidden()
        assert not covered(tom, "#hand .card, #act", share=0.4)
        play_to_the_end(family)
        expect(tv("#score_after li")).to_have_count(4)
        assert julie.slug not in tv.page.content()
        inspect(tv)

        # They start another, and leave it paused.
        julie("#play-again").click()
        julie.wait_in_lobby()
        for person in (mamie, tom, lea):
            expect(person("#rematch .answers")).to_be_visible()
            person("#play-again").click()
            person.wait_in_lobby()
        julie("#start").click()
        for person in family:
            person.wait_at_table()
            expect(person("#score li")).to_have_count(4)
        expect(tv("#score li")).to_have_count(4)
        assert not covered(tv, ".seat .name, #pile, #force, #status, #track, .join-qr svg")
        julie.command("pause")
        hand = mamie.hand
        julie.page.goto(link)
        first_evening = points_on(julie, "evening")
        assert sum(map(int, first_evening.values())) == 120
        for person in family:
            person.page.goto("about:blank")

        tv.expected_errors = ["net::ERR", "htmx:", "WebSocket"]
        with site.down():
            site.run(A_WEEK_PASSES)
        expect(tv("#gathering .standings")).to_contain_text("Grand-maman")

        # Grand-maman has a new tablet.
        old_device, mamie = mamie, arrive(size={"width": 768, "height": 1024}, **IN_FRENCH)
        family[1] = mamie
        julie.page.goto("/")
        julie(".own-groups a").click()
        mamie.page.goto(link)
        inspect(mamie)
        mamie.page.get_by_role("button", name="Grand-maman").click()
        julie(".digits input").fill(mamie("#digits").text_content())
        inspect(julie)
        julie(".digits .primary").click()
        expect(julie("#toast")).to_contain_text("quelqu’un d’autre doit aussi confirmer")
        tom.page.goto("/")
        tom(".digits input").fill(mamie("#digits").text_content())
        tom(".digits .primary").click()
        expect(mamie("#play")).to_contain_text("Reprendre la partie du")
        for person in family:
            person.page.goto(link)
            person("#play").click()
            person.wait_at_table()
        assert mamie.hand == hand
        old_device.expected_errors = ["403"]
        assert old_device.page.goto(mamie.page.url).status == 403
        tom("#resume").click()
        tv.wait_at_table()
        play_to_the_end(family)
        expect(tv("#verdict")).to_be_visible()

        mamie("#to-group").click()
        expect(mamie("[for=period-evening]")).to_have_text("Ce soir")
        tonight, all_time = points_on(mamie, "evening"), points_on(mamie, "all")
        assert all_time == {name: str(int(first_evening[name]) + int(tonight[name])) for name in tonight}
        assert all_time.keys() == {"Julie", "Grand-maman", "Tom", "Léa"}
        mamie("[for=period-all]").click()
        expect(mamie("[data-period=all]")).to_be_visible()
        julie.page.goto(link)
        inspect(julie)
        julie("#history").click()
        expect(julie("#games a")).to_have_count(2)
        inspect(julie)
        julie.page.goto(link)
        julie("#members").click()
        julie("summary").first.click()
        inspect(julie)

        julie.page.goto(link)
        julie("#show-on-tv").click()
        inspect(julie)
        julie("[name=withdraw]").click()
        expect(tv("#tv-code")).to_be_visible()
        inspect(tv)
    assert not inspect.violations, pformat(inspect.violations, width=200)


def test_one_tap_on_a_result_makes_a_group_of_its_players(chromium, site):
    with arrivals(chromium, site) as arrive:
        ana, ben = people = [arrive("Ana"), arrive("Ben")]
        seat_together(ana, ben, first_round=1)
        play_to_the_end(people)
        ana("#adopt").click()
        expect(ana("h1")).to_have_text("Ana’s group")
        assert points_on(ana, "all").keys() == {"Ana", "Ben"}
        ben("#to-group").click()
        expect(ben.page).to_have_url(ana.page.url)
