from datetime import date

from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter

from .views import (
    account,
    chat,
    claims,
    daily,
    devices,
    display,
    display_settings,
    front,
    group,
    group_history,
    group_settings,
    history,
    join_requests,
    live,
    lobby,
    my_data,
    players,
    practice,
    preferences,
    removals,
    result,
    review,
    seats,
    table,
    tournament,
    tournament_organising,
)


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
    path("bots/<id:member>/remove/", lobby.remove_bot, name="remove_bot"),
    path("remove/", removals.remove, name="remove_from_lobby"),
    path("options/", lobby.change_options, name="lobby_options"),
    path("contribute/", lobby.contribute, name="contribute"),
    path("start/", lobby.start_game, name="start"),
    path("rematch/", lobby.play_again, name="rematch"),
    path("rematch/decline/", lobby.decline_rematch, name="decline_rematch"),
    path("say/", chat.say, name="say"),
    path("device/", claims.ask, name="claim_at_table"),
    path("players/", seats.players, name="table_players"),
    path("tv/", display_settings.page, name="table_displays"),
    path("group/", group.adopt, name="adopt"),
    path("outcome/", result.outcome, name="outcome"),
    path("story/", result.story, name="story"),
    path("retry/", practice.retry, name="retry"),
    path("daily/", daily.of_game, name="daily_of_game"),
    path("log/", history.log, name="log"),
    path("record.json", history.record, name="record"),
    path("share/", history.share, name="share"),
    path("review/", review.page, name="review"),
    path("review/step/", review.step, name="review_step"),
    path("review/coach/", review.coach, name="review_coach"),
    path("review/analysis/", review.analysis, name="review_analysis"),
]

group_urls = [
    path("", group.by_id, name="group_by_id"),
    path("play/", group.play, name="group_play"),
    path("leave/", group.leave, name="leave_group"),
    path("history/", group_history.page, name="group_history"),
    path("season/", group_history.new_season, name="new_season"),
    path("members/", group_settings.page, name="group_settings"),
    path("members/remove/", removals.remove, name="remove_from_group"),
    path("members/organiser/", group_settings.set_organiser, name="set_organiser"),
    path("rules/", group_settings.usual_rules, name="group_rules"),
    path("link/", group_settings.replace_link, name="replace_group_link"),
    path("tv/", display_settings.page, name="group_displays"),
    path("<invite:invite>/", group.page, name="group"),
    path("<invite:invite>/device/", claims.ask, name="claim_in_group"),
]

tournament_urls = [
    path("", tournament.page, name="tournament"),
    path("withdraw/", tournament.withdraw, name="withdraw"),
    path("projector/", tournament.projector, name="projector"),
    path("standings/", tournament.standings, name="standings"),
    path("standings.csv", tournament.standings_file, name="standings_file"),
    path("event.ics", tournament.calendar_file, name="calendar_file"),
    path("options/", tournament_organising.edit, name="tournament_options"),
    path("control/", tournament_organising.control, name="tournament_control"),
    path("players/", tournament_organising.players, name="tournament_players"),
]

urlpatterns = [
    path("", front.home, name="home"),
    path("rules/", front.rules, name="rules"),
    path("privacy/", my_data.privacy, name="privacy"),
    path("play/bots/", lobby.against_bots, name="against_bots"),
    path("play/quick/", lobby.find_quick_game, name="quick_game"),
    path("play/new/", lobby.create, name="new_lobby"),
    path("daily/", daily.page, name="daily"),
    path("daily/<day:day>/", daily.page, name="daily_on"),
    path("join/", front.join_by_code, name="join_by_code"),
    path("table/<slug:slug>/", include(table_urls)),
    path("groups/new/", group.create, name="new_group"),
    path("groups/<int:group_id>/", include(group_urls)),
    path("events/new/", tournament_organising.edit, name="new_tournament"),
    path("events/place/<slug:token>/", devices.lapsed_link, name="entry_link"),
    path("events/<invite:slug>/", include(tournament_urls)),
    path("events/<invite:event>/tv/", display_settings.page, name="tournament_displays"),
    path("events/<invite:event>/device/", claims.ask, name="claim_in_event"),
    path("events/<invite:event>/remove/", removals.remove, name="remove_from_event"),
    path("tv/", display.page, name="display"),
    path("tv/ask/<slug:token>/", join_requests.page, name="ask_to_join"),
    path("tv/ask/<slug:token>/device/", join_requests.claim, name="claim_at_display"),
    path("tv/requests/<int:pk>/", join_requests.answer, name="answer_join_request"),
    path("notices/", live.no_page, name="notices"),
    path("removed/", removals.no_page, name="removed"),
    path("claim/", claims.page, name="claim"),
    path("claims/<slug:token>/", claims.answer, name="answer_claim"),
    path("device/<slug:code>/", devices.code_page, name="device_code"),
    path("seat/<slug:token>/", devices.lapsed_link, name="seat_link"),
    path("games/", history.my_games, name="my_games"),
    path("games/<int:pk>/log/", history.log_for_moderators, name="log_for_moderators"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/block/", chat.block, name="block"),
    path("players/<str:name>/report/", chat.report, name="report"),
    path("accounts/preferences/", preferences.save, name="preferences"),
    path("accounts/login/", account.LoginView.as_view(), name="account_login"),
    path("accounts/devices/", devices.page, name="devices"),
    path("accounts/switch/", devices.switch, name="switch_person"),
    path("accounts/name/", account.rename, name="rename"),
    path("accounts/data.json", my_data.download, name="download_data"),
    path("accounts/delete/", my_data.delete, name="delete_account"),
    re_path(r"^(?P<address>(?:.+/)?)poll/$", live.poll, name="poll"),  # under any live page
]
