from datetime import date

from django.urls import include, path, register_converter

from .views import (
    account,
    chat,
    daily,
    front,
    history,
    lobby,
    my_data,
    players,
    practice,
    preferences,
    result,
    review,
    seats,
    table,
)


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


register_converter(DayConverter, "day")

table_urls = [
    path("", table.page, name="table"),
    path("poll/", table.poll, name="table_poll"),
    path("command/", table.command, name="table_command"),
    path("join/", lobby.join, name="join"),
    path("leave/", lobby.leave, name="leave"),
    path("bots/", lobby.add_bot, name="add_bot"),
    path("remove/<int:member>/", lobby.remove, name="remove_member"),
    path("readmit/<int:user_id>/", lobby.readmit, name="readmit"),
    path("options/", lobby.change_options, name="lobby_options"),
    path("contribute/", lobby.contribute, name="contribute"),
    path("start/", lobby.start_game, name="start"),
    path("rematch/", lobby.play_again, name="rematch"),
    path("rematch/decline/", lobby.decline_rematch, name="decline_rematch"),
    path("say/", chat.say, name="say"),
    path("seats/<int:index>/link/", seats.make_link, name="make_seat_link"),
    path("seats/take-back/", seats.take_back, name="take_seat_back"),
    path("players/", seats.players, name="table_players"),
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

urlpatterns = [
    path("", front.home, name="home"),
    path("poll/", front.poll, name="front_poll"),
    path("rules/", front.rules, name="rules"),
    path("privacy/", my_data.privacy, name="privacy"),
    path("play/bots/", lobby.against_bots, name="against_bots"),
    path("play/quick/", lobby.find_quick_game, name="quick_game"),
    path("play/new/", lobby.create, name="new_lobby"),
    path("daily/", daily.page, name="daily"),
    path("daily/<day:day>/", daily.page, name="daily_on"),
    path("join/", front.join_by_code, name="join_by_code"),
    path("table/<slug:slug>/", include(table_urls)),
    path("seat/<slug:token>/", seats.use_link, name="seat_link"),
    path("games/", history.my_games, name="my_games"),
    path("games/<int:pk>/log/", history.log_for_moderators, name="log_for_moderators"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/block/", chat.block, name="block"),
    path("players/<str:name>/report/", chat.report, name="report"),
    path("accounts/preferences/", preferences.save, name="preferences"),
    path("accounts/login/", account.LoginView.as_view(), name="account_login"),
    path("accounts/name/", account.rename, name="rename"),
    path("accounts/data.json", my_data.download, name="download_data"),
    path("accounts/delete/", my_data.delete, name="delete_account"),
]
