from datetime import date

from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter

from .api import reference
from .displays.web import pairing_page
from .groups.web import pages as group_pages
from .lobbies.web import chat, lobby, seats, shared_device, table
from .lobbies.web import programs as lobby_programs
from .people.web import account, claims, devices, my_data, players, preferences, programs, removals
from .push.web import pages as push
from .review.web import past_games, replay, result
from .solo.web import daily, practice
from .views import front, live


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


class IdConverter(IntConverter):
    def to_python(self, value: str) -> int:
        if len(value) > 18:
            raise ValueError("too large for a database")
        return int(value)


class InviteConverter:
    regex = "[-0-9a-zA-Z_]{16}"
    to_python = to_url = staticmethod(str)


register_converter(DayConverter, "day")
register_converter(IdConverter, "id")
register_converter(InviteConverter, "invite")

table_urls = [
    path("", table.page, name="table"),
    path("command/", table.command, name="table_command"),
    path("join/", lobby.join, name="join"),
    path("leave/", lobby.leave, name="leave"),
    path("bots/", lobby.add_bot, name="add_bot"),
    path("bots/programmed/", lobby_programs.page, name="add_program"),
    path("bots/<id:member>/remove/", lobby.remove_bot, name="remove_bot"),
    path("remove/", removals.remove, name="remove_from_lobby"),
    path("options/", lobby.change_options, name="lobby_options"),
    path("contribute/", lobby.contribute, name="contribute"),
    path("meanwhile/", lobby.play_bots_meanwhile, name="bots_meanwhile"),
    path("together/", shared_device.seat_another, name="share_device"),
    path("start/", lobby.start_game, name="start"),
    path("rematch/", lobby.play_again, name="rematch"),
    path("rematch/decline/", lobby.decline_rematch, name="decline_rematch"),
    path("say/", chat.say, name="say"),
    path("device/", claims.ask, name="claim_at_table"),
    path("players/", seats.players, name="table_players"),
    path("tv/", pairing_page.page, name="table_displays"),
    path("group/", group_pages.adopt, name="adopt"),
    path("outcome/", result.outcome, name="outcome"),
    path("story/", result.story, name="story"),
    path("retry/", practice.retry, name="retry"),
    path("daily/", daily.of_game, name="daily_of_game"),
    path("log/", past_games.log, name="log"),
    path("record.json", past_games.record, name="record"),
    path("share/", past_games.share, name="share"),
    path("review/", replay.page, name="review"),
    path("review/step/", replay.step, name="review_step"),
    path("review/coach/", replay.coach, name="review_coach"),
    path("review/analysis/", replay.analysis, name="review_analysis"),
]

urlpatterns = [
    path("", front.home, name="home"),
    path("rules/", front.rules, name="rules"),
    path("privacy/", my_data.privacy, name="privacy"),
    path("play/", front.ways_to_play, name="ways_to_play"),
    path("play/together/", lobby.with_my_people, name="with_my_people"),
    path("play/bots/", lobby.against_bots, name="against_bots"),
    path("play/quick/", lobby.find_quick_game, name="quick_game"),
    path("play/new/", lobby.create, name="new_lobby"),
    path("daily/", daily.page, name="daily"),
    path("daily/<day:day>/", daily.page, name="daily_on"),
    path("join/", front.join_by_code, name="join_by_code"),
    path("table/<slug:slug>/", include(table_urls)),
    path("groups/", include("games.groups.web.urls")),
    path("events/", include("games.tournaments.web.urls")),
    path("tv/", include("games.displays.web.urls")),
    path("notices/", live.no_page, name="notices"),
    path("notifications/", push.page, name="notifications"),
    path("notifications/subscribe/", push.subscribe, name="subscribe"),
    path("notifications/open/", push.open_notification, name="open_notification"),
    path("worker.js", push.worker, name="worker"),
    path("removed/", removals.no_page, name="removed"),
    path("claim/", claims.page, name="claim"),
    path("claims/<slug:token>/", claims.answer, name="answer_claim"),
    path("device/<slug:code>/", devices.code_page, name="device_code"),
    path("seat/<slug:token>/", devices.lapsed_link, name="seat_link"),
    path("games/", past_games.my_games, name="my_games"),
    path("games/<int:pk>/log/", past_games.log_for_moderators, name="log_for_moderators"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("leaderboard/bots/", players.ladder, name="ladder"),
    path("api/", reference.page, name="api"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/block/", chat.block, name="block"),
    path("players/<str:name>/report/", chat.report, name="report"),
    path("accounts/preferences/", preferences.save, name="preferences"),
    path("accounts/login/", account.LoginView.as_view(), name="account_login"),
    path("accounts/devices/", devices.page, name="devices"),
    path("accounts/bots/", programs.page, name="programs"),
    path("accounts/switch/", devices.switch, name="switch_person"),
    path("accounts/name/", account.rename, name="rename"),
    path("accounts/data.json", my_data.download, name="download_data"),
    path("accounts/delete/", my_data.delete, name="delete_account"),
    re_path(r"^(?P<address>(?:.+/)?)poll/$", live.poll, name="poll"),  # under any live page
]
