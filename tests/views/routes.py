"""Every route outside the admin, and the status that each of five people gets from it.

The five are, in order: an anonymous visitor, a stranger, the host, another player and a moderator.
"""

from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from accounts.models import Invitation, User
from accounts.person_keys import person_key
from games.displays import join_requests
from games.lobbies import chat
from games.models import Lobby
from games.people import devices, vouching
from tests.support.cast import (
    PASSWORD,
    browser,
    finished_game,
    open_lobby,
    play_out,
    start_game,
    table_of,
)
from tests.support.events import event_of
from tests.support.groups import connect_tv, group_of
from tests.support.push import Phone

EVERYONE = "200 200 200 200 200"
ALL_MOVE_ON = "302 302 302 302 302"
LOGGED_IN = "302 200 200 200 200"
INSIDERS = "403 403 200 200 200"
NOBODY = "403 403 403 403 403"
NO_GAME = "404 404 404 404 404"
TOO_LATE = "403 409 409 409 409"
HOST = "403 403 204 403 403"
PLAYERS = "403 403 204 204 403"
MEMBERS = "403 403 200 200 403"
ORGANISER = "403 403 200 403 403"


class Route(NamedTuple):
    method: str
    statuses: str | dict[str, str]  # for a table: by stage, and by "private <stage>" where that differs
    data: dict[str, str] = {}

    def expected(self, scene):
        if isinstance(self.statuses, str):
            return self.statuses
        return self.statuses.get(scene.name) or self.statuses[scene.stage]


WATCHING = {"open": NO_GAME, "running": EVERYONE, "finished": EVERYONE}
WATCHING |= {"private running": INSIDERS, "private finished": INSIDERS}
AFTERWARDS = {"open": NO_GAME, "running": NOBODY, "finished": EVERYONE, "private finished": INSIDERS}


def _if_private(statuses):
    return {f"private {stage}": statuses for stage in ("open", "running", "finished")}


def _before_the_start(statuses):
    return {"open": statuses, "running": TOO_LATE, "finished": TOO_LATE}


TABLE_ROUTES = {
    # Outsiders at a running private game are offered the bot's seat, and shown nothing.
    "table": Route("get", {**dict.fromkeys(WATCHING, EVERYONE), "private finished": INSIDERS}),
    "table_poll": Route("get", EVERYONE),
    "table_command": Route(
        "post",
        {"open": "403 404 404 404 404", "running": "403 403 200 200 403", "finished": "403 403 409 409 403"},
        {"do": "leave"},
    ),
    "join": Route(
        "post",
        {
            **dict.fromkeys(WATCHING, ALL_MOVE_ON),
        },
        {"name": "Mamie"},
    ),
    "leave": Route(
        "post",
        {"open": "403 200 200 200 200", **dict.fromkeys(["running", "finished"], "403 200 409 409 200")},
    ),
    "remove_from_lobby": Route(
        "post",
        {**_before_the_start(HOST), **dict.fromkeys(["running", "finished"], "403 403 409 403 403")},
        {"person": ""},
    ),
    "lobby_options": Route(
        "post",
        {"open": HOST, **dict.fromkeys(["running", "finished"], "403 403 302 403 403")},
        {"size": "5", "preset": "suit-only", "length": "5", "title": ""},
    ),
    "decline_rematch": Route(
        "post", {**dict.fromkeys(["open", "running"], "403 403 409 409 403"), "finished": PLAYERS}
    ),
    "add_bot": Route("post", _before_the_start(HOST), {"level": "easy"}),
    "add_program": Route("post", "403 403 302 403 403", {"program": "1"}),
    "remove_bot": Route("post", _before_the_start(HOST)),
    "start": Route(
        "post",
        {"open": HOST, **dict.fromkeys(["running", "finished"], "403 409 204 204 409")},
        {"fill_to": "3"},
    ),
    "bots_meanwhile": Route("post", _before_the_start("403 403 409 409 403")),  # nobody is alone
    "share_device": Route(
        "post",
        {**dict.fromkeys(WATCHING, NOBODY), **_if_private("403 403 302 302 403")},
        {"name": "Papa"},
    ),
    "contribute": Route("post", PLAYERS, {"contribution": "0" * 32}),
    "rematch": Route(
        "post",
        {**dict.fromkeys(["open", "running"], "403 403 409 409 403"), "finished": "403 403 200 200 403"},
    ),
    "say": Route("post", PLAYERS, {"text": "Hello", "phrase": ""}),
    "claim_at_table": Route(
        "post",
        {**dict.fromkeys(WATCHING, NOBODY), "private open": ALL_MOVE_ON, "private running": ALL_MOVE_ON},
        {"person": ""},
    ),
    "table_players": Route("get", WATCHING),
    "table_displays": Route(
        "post", {**dict.fromkeys(WATCHING, NOBODY), **_if_private("403 403 302 302 403")}
    ),
    "table_displays_poll": Route("get", {**dict.fromkeys(WATCHING, NOBODY), **_if_private(MEMBERS)}),
    "adopt": Route(
        "post",
        {
            **dict.fromkeys(["open", "running"], "403 403 409 409 403"),
            "finished": NOBODY,
            "private finished": MEMBERS,
        },
    ),
    "log": Route("get", WATCHING, {"seat": "0", "kind": "play", "page": "1"}),
    "outcome": Route("get", AFTERWARDS),
    "story": Route("get", AFTERWARDS),
    "retry": Route("post", AFTERWARDS, {"move": "1", "seat": "1"}),
    "daily_of_game": Route(
        "get", {**AFTERWARDS, "finished": NO_GAME, "private finished": "403 403 404 404 404"}
    ),
    "review_coach": Route("get", AFTERWARDS, {"seat": "1"}),
    "record": Route("get", AFTERWARDS),
    "review": Route("get", AFTERWARDS, {"move": "1", "seat": "1"}),
    "review_step": Route("get", AFTERWARDS, {"move": "1", "seat": ""}),
    "review_analysis": Route("get", AFTERWARDS, {"seat": "1"}),
    "share": Route("post", {"open": NO_GAME, "running": NOBODY, "finished": "403 403 302 302 403"}),
}

LOBBY_FORM = {"name": "Mamie", "visibility": "public", "size": "4", "preset": "suit-only", "length": "8"}
EVENT_FORM = {
    "title": "Club",
    "heats": "2",
    "minutes": "5",
    "preset": "suit-only",
    "length": "3",
    "timer": "30",
}
EVENT_FORM |= {"starts_at": "", "time_zone": "", "group": ""}
NEW_PASSWORD = {"password1": "a brand new one", "password2": "a brand new one"}
SITE_ROUTES = {
    **dict.fromkeys(
        ["home", "home_poll", "rules", "privacy", "leaderboard", "profile", "account_inactive"],
        Route("get", EVERYONE),
    ),
    "manifest": Route("get", EVERYONE, {"language": "fr"}),
    "robots": Route("get", EVERYONE),
    "api": Route("get", EVERYONE),
    "ladder": Route("get", EVERYONE),
    "programs": Route("post", ALL_MOVE_ON, {"name": "Deep 8"}),
    "favicon": Route("get", ALL_MOVE_ON),
    "set_language": Route("post", ALL_MOVE_ON, {"language": "en", "next": "/"}),
    "ways_to_play": Route("get", EVERYONE),
    "with_my_people": Route("post", ALL_MOVE_ON),
    "against_bots": Route("post", ALL_MOVE_ON, {"length": "3", "preset": "suit-only", "level": "easy"}),
    "daily": Route("post", ALL_MOVE_ON),
    "daily_on": Route("get", EVERYONE),
    "quick_game": Route("post", ALL_MOVE_ON),
    "new_lobby": Route(
        "post", ALL_MOVE_ON, LOBBY_FORM | {"title": "Hi", "timer": "15", "catch_penalty": "2"}
    ),
    "join_by_code": Route("post", EVERYONE, {"code": "AAAAAA"}),
    **dict.fromkeys(["seat_link", "entry_link"], Route("get", "410 410 410 410 410")),
    **dict.fromkeys(["removed_poll", "claim_poll", "device_code_poll"], Route("get", EVERYONE)),
    "devices": Route("post", ALL_MOVE_ON, {"sign_out": "0"}),
    "device_code": Route("post", "302 302 200 302 302"),  # the host shows it
    "switch_person": Route("post", "302 409 409 409 409", {"person": "", "merge": "1"}),
    "notifications": Route("post", ALL_MOVE_ON, {"group": "1", "on": "1"}),
    "subscribe": Route(
        "post", "403 204 204 204 204", Phone("https://fcm.googleapis.com/a").fields | {"time_zone": ""}
    ),
    "open_notification": Route("get", ALL_MOVE_ON, {"link": "no"}),
    "worker": Route("get", EVERYONE),
    "claim": Route("post", ALL_MOVE_ON),
    "my_games": Route("get", LOGGED_IN, {"before": "9"}),
    "block": Route("post", "403 302 302 409 302"),
    "report": Route("post", "302 302 302 403 302", {"about": "name", "reason": "Rude"}),
    "download_data": Route("post", "403 200 200 200 200"),
    "delete_account": Route("post", ALL_MOVE_ON, {"password": PASSWORD}),
    "log_for_moderators": Route("get", "403 403 403 403 200"),
    "rename": Route("post", ALL_MOVE_ON, {"display_name": "Mamie"}),
    "account": Route("get", LOGGED_IN),
    "preferences": Route("post", "302 204 204 204 204", {"theme": "dark"}),
    "dismiss_notice": Route("post", LOGGED_IN),
    "invitation": Route("get", ALL_MOVE_ON),
    "account_signup": Route(
        "post", ALL_MOVE_ON, {"username": "New", "email": "", "next": "", **NEW_PASSWORD}
    ),
    "account_login": Route("post", ALL_MOVE_ON, {"login": "Ana", "password": PASSWORD, "next": ""}),
    "account_logout": Route("post", ALL_MOVE_ON, {"next": ""}),
    "account_email": Route("post", ALL_MOVE_ON, {"action_remove": "", "email": "a@example.org"}),
    "account_confirm_email": Route("get", EVERYONE),
    "account_change_password": Route("post", ALL_MOVE_ON, {"oldpassword": PASSWORD, **NEW_PASSWORD}),
    "account_set_password": Route("get", ALL_MOVE_ON),
    "account_reset_password": Route("post", EVERYONE, {"email": "a@example.org"}),
    "account_reset_password_done": Route("get", EVERYONE),
    "account_reset_password_from_key": Route("get", EVERYONE),
    "account_reset_password_from_key_done": Route("get", EVERYONE),
}
# The host organises a group of those three people. The host's browser is also its TV.
SITE_ROUTES |= {
    **dict.fromkeys(["group_by_id_poll", "group_history", "group_history_poll"], Route("get", MEMBERS)),
    **dict.fromkeys(["group_settings_poll", "group_displays_poll"], Route("get", MEMBERS)),
    **dict.fromkeys(["group_play", "leave_group"], Route("post", MEMBERS)),
    "new_night": Route("post", MEMBERS, {"starts_at": "2020-01-01T19:00", "time_zone": "", "weekly": ""}),
    "change_night": Route("post", "403 403 302 403 403", {"cancel": "once"}),
    "answer_night": Route("post", PLAYERS, {"coming": "yes"}),
    "night_calendar": Route("get", MEMBERS),
    "note_game": Route("post", MEMBERS, {"order": ""}),
    "undo_noted_game": Route("post", MEMBERS),
    "replace_group_link": Route("post", ORGANISER),
    "new_season": Route("post", "403 403 409 403 403"),  # nobody has scored
    **dict.fromkeys(["remove_from_group", "set_organiser"], Route("post", ORGANISER, {"person": ""})),
    **dict.fromkeys(["notices_poll", "ask_to_join_poll"], Route("get", EVERYONE)),
    **dict.fromkeys(["notices", "removed"], Route("get", ALL_MOVE_ON)),
    "new_group": Route("post", ALL_MOVE_ON, {"group_name": "Chez nous", "name": "Mamie"}),
    "group": Route("post", ALL_MOVE_ON, {"name": "Mamie"}),
    "group_by_id": Route("get", "403 403 302 302 403"),
    "group_settings": Route("post", "403 403 302 403 403", {"group_name": "Chez eux", "call_link": ""}),
    "group_rules": Route("post", "403 403 302 403 403", {"preset": "suit-only", "length": "5"}),
    "group_displays": Route("post", "403 403 302 302 403"),
    **dict.fromkeys(["claim_in_group", "claim_at_display"], Route("post", ALL_MOVE_ON, {"person": ""})),
    "answer_claim": Route("post", "403 403 400 403 403", {"digits": "0"}),
    "display": Route("post", EVERYONE, {"code": "000000"}),
    "display_poll": Route("get", ORGANISER),
    "ask_to_join": Route("post", ALL_MOVE_ON, {"name": "Mamie"}),
    "answer_join_request": Route("post", ORGANISER),
}
# The host also organises a private event, which the other two have entered.
SITE_ROUTES |= {
    **dict.fromkeys(["projector", "projector_poll", "standings", "standings_file"], Route("get", MEMBERS)),
    **dict.fromkeys(["tournament_poll", "standings_poll"], Route("get", MEMBERS)),
    "calendar_file": Route("get", EVERYONE),
    "tournament_players_poll": Route("get", ORGANISER),
    "new_tournament": Route("post", ALL_MOVE_ON, EVENT_FORM),
    "tournament_options": Route("post", "302 403 302 403 403", EVENT_FORM),
    "tournament": Route("post", EVERYONE, {"name": "Mamie"}),
    "withdraw": Route("post", "403 200 200 200 200"),
    "tournament_control": Route("post", HOST, {"do": "start", "deadline": "0"}),
    "tournament_players": Route("post", "403 403 200 403 403", {"person": "", "name": "Zoé"}),
    "tournament_displays": Route("post", "403 403 302 403 403"),
    "tournament_displays_poll": Route("get", ORGANISER),
    "claim_in_event": Route("post", ALL_MOVE_ON, {"person": ""}),
    "remove_from_event": Route("post", ORGANISER, {"person": ""}),
}
ROUTES = TABLE_ROUTES | SITE_ROUTES


def site_patterns(patterns=None, parameters=()):
    """Each route's name, with the names of what its address takes. Each live page's poll counts as one."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        taken = (*parameters, *pattern.pattern.regex.groupindex)
        if not isinstance(pattern, URLResolver):
            if pattern.name != "poll":
                yield pattern.name or str(pattern.pattern), taken
            if hasattr(pattern.callback, "screen"):
                yield f"{pattern.name}_poll", taken
        elif pattern.namespace != "admin":
            yield from site_patterns(pattern.url_patterns, taken)


class Scene:
    """A table with a host, another player, a guest and a bot, and five browsers pointed at it."""

    def __init__(self, name, fixture):
        self.name, self.stage = name, name.split()[-1]
        people = ana, ben, guest = [fixture(person) for person in ("ana", "ben", "guest")]
        options = {"bots": ["normal"], "size": 5, "public": "public" in name}
        if self.stage == "open":
            self.lobby = open_lobby(*people, **options)
        else:
            self.game = (start_game if self.stage == "running" else finished_game)(*people, **options)
            play_out(self.game, moves=8)
            self.lobby, self.table = Lobby.objects.get(pk=self.game.pk), table_of(self.game)
        self.message = chat.say(self.lobby.pk, ben, "What Ben said")
        self.people = [None, fixture("stranger"), ana, ben, fixture("moderator")]
        self.browsers = [browser(person) for person in self.people]
        for client in self.browsers:  # the day's first visit writes to the session
            client.get(reverse("favicon"))
        member = self.lobby.members.filter(user=None).first()
        self.values = {"slug": self.lobby.slug, "member": member.pk if member else 1}
        self.values |= {"name": "Ben", "pk": self.lobby.pk, "key": "no", "uidb36": "0"}
        self.values["day"] = timezone.localdate()
        self.tokens = {"invitation": Invitation.objects.create().token}
        self.guest_key = person_key(guest)
        self.values["code"] = devices.make_code(ana.devices.get())
        self._add_group(*people)
        self.event = event_of(*people, starts_at=timezone.now() + timedelta(days=1))
        self.values["event"] = self.event.slug
        self.parameters = dict(site_patterns())

    def _add_group(self, *people):
        group = group_of(*people)
        display = connect_tv(self.browsers[2], group, people[0])
        self.values |= {"group_id": group.pk, "invite": group.invite, "noted_id": 1}
        self.values["night_id"] = group.nights.create(starts_at=timezone.now() + timedelta(days=1)).pk
        self.tokens |= dict.fromkeys(["ask_to_join", "ask_to_join_poll", "claim_at_display"], display.token)
        self.tokens["answer_claim"] = vouching.ask(group, people[2]).token
        join_requests.ask(display, User.objects.create_user("Voisine"))
        self.join_request = display.join_requests.get()

    def path(self, route, **values):
        if route == "answer_join_request":
            values["pk"] = self.join_request.pk
        if self.parameters[route] == ("slug",) and route not in TABLE_ROUTES:
            values.setdefault("slug", self.event.slug)
        values = {"token": self.tokens.get(route, "none")} | self.values | values
        page = route.removesuffix("_poll")
        path = reverse(page, kwargs={name: values[name] for name in self.parameters[route]})
        return path if page == route else f"{path}poll/"

    def ask(self, client, route, data=None, **options):
        """Whatever the request changes is undone."""
        method, _statuses, usual = ROUTES[route]
        if "person" in usual:
            usual = usual | {"person": self.guest_key}
        with undone(client):
            return getattr(client, method)(self.path(route), usual | (data or {}), **options)


@contextmanager
def undone(client):
    cookies = client.cookies.output(header="", sep=";")
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
