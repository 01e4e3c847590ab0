"""An event from its form to its podium, with an organiser who does not play, and a projector."""

from pprint import pformat

from playwright.sync_api import expect

from tests.browser.conftest import arrivals
from tests.browser.inspector import Inspector
from tests.browser.person import DESKTOP, play_to_the_end
from tests.browser.sight import covered
from tests.support.servers import Site

IN_FRENCH = {"locale": "fr-CA"}

# The second half of a double tap on Pause, at the worst moment.
TAP_RESUME_AS_IT_APPEARS = """() => {
    new MutationObserver((_, observer) => {
        const resume = document.getElementById("resume");
        if (!resume) return;
        observer.disconnect();
        resume.click();
        document.body.dataset.secondTap = resume.matches(".htmx-request") ? "sent" : "ignored";
    }).observe(document.body, { subtree: true, childList: true });
}"""


def test_a_club_night(chromium):
    with (
        Site(settings={"BREAK_BETWEEN_HEATS": 1}, CRAZY8_RATE_LIMITS="off") as site,
        arrivals(chromium, site) as arrive,
    ):
        teacher, inspect = arrive("Mme Roy", DESKTOP, timezone_id="Europe/Paris", **IN_FRENCH), Inspector()
        teacher.page.goto("/play/")
        teacher("#new-event").click()
        teacher("[name=title]").fill("Tournoi de 5e")
        teacher("[name=heats]").fill("2")
        teacher("[name=minutes]").fill("5")
        expect(teacher("#duration b")).to_have_text("11")
        [(day,)] = site.sql("SELECT date('now', '+2 days')")
        teacher("[name=starts_at]").fill(f"{day}T19:00")
        teacher("#house-rules summary").click()
        teacher("[name=length][value='1']").check()
        inspect(teacher)
        teacher("#create").click()
        expect(teacher("time")).to_contain_text("19 h 00")
        event, code = teacher.page.url, teacher("#code").text_content()
        projector = arrive(size={"width": 1920, "height": 1080}, **IN_FRENCH)
        projector.context.add_cookies(teacher.context.cookies())
        projector.page.goto(f"{event}projector/")

        def enter(name):
            pupil = arrive(**IN_FRENCH)
            pupil.page.goto("/join/")
            pupil("#code").fill(code)
            pupil.page.keyboard.press("Enter")
            pupil("[name=name]").fill(name)
            pupil("#enter").dblclick()
            expect(pupil("#my_entry")).to_contain_text(name)
            return pupil

        pupils = [enter("Zoé"), enter("Émile"), enter("Noé")]  # a bot could win on the first turn
        expect(projector("#present li")).to_have_count(3)
        assert not covered(projector, "#code, .join-qr svg, #present li")
        teacher("#start").click()
        for pupil in pupils:
            pupil.wait_at_table()
        expect(pupils[0]("#heat")).to_contain_text("Manche 1 sur 2")
        expect(projector("#heat_tables")).to_contain_text("Émile")

        teacher.page.evaluate(TAP_RESUME_AS_IT_APPEARS)
        teacher("#pause").click()
        expect(teacher("body")).to_have_attribute("data-second-tap", "ignored")
        expect(pupils[0]("#panel")).to_contain_text("pause")
        expect(pupils[0]("#resume")).to_have_count(0)
        late = enter("Léo")
        inspect(late)
        inspect(projector)
        late("#watch-1").click()
        late.wait_at_table()
        expect(late("#hand")).to_have_count(0)
        site.sql("UPDATE games_tournament SET deadline = paused_at + 59")
        teacher("#resume").click()
        expect(pupils[0]("#heat .last-minute")).to_be_visible()
        first_table = pupils[0].page.url
        play_to_the_end(pupils)

        pupils.append(late)
        for pupil in pupils:
            pupil.page.wait_for_url(lambda url: "/table/" in url and url != first_table)
            pupil.wait_at_table()
        expect(late("#hand .card")).not_to_have_count(0)
        play_to_the_end(pupils)
        for person in (*pupils, projector):
            expect(person("#leaders.final li")).to_have_count(4)
        inspect(late)
        teacher("#all-standings").click()
        expect(teacher("tbody tr")).to_have_count(4)
        inspect(teacher)
        teacher.page.emulate_media(media="print")
        expect(teacher(".site-header")).to_be_hidden()
        assert "Traceback" not in site.log, site.log
    assert not inspect.violations, pformat(inspect.violations, width=200)
