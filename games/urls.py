from django.urls import include, path

from .views import chat, front, history, lobby, my_data, players, preferences, review, seats, table

table_urls = [
    path("", table.page, name="table"),
    path("poll/", table.poll, name="table_poll"),
    path("command/", table.command, name="table_command"),
    path("join/", lobby.join, name="join"),
    path("leave/", lobby.leave, name="leave"),
    path("bots/", lobby.add_bot, name="add_bot"),
    path("remove/<int:member>/", lobby.remove, name="remove_member"),
    path("contribute/", lobby.contribute, name="contribute"),
    path("start/", lobby.start_game, name="start"),
    path("rematch/", lobby.play_again, name="rematch"),
    path("say/", chat.say, name="say"),
    path("seats/<int:index>/link/", seats.make_link, name="make_seat_link"),
    path("players/", seats.players, name="table_players"),
    path("outcome/", history.outcome, name="outcome"),
    path("log/", history.log, name="log"),
    path("record.json", history.record, name="record"),
    path("share/", history.share, name="share"),
    path("review/", review.page, name="review"),
    path("review/step/", review.step, name="review_step"),
    path("review/analysis/", review.analysis, name="review_analysis"),
]

urlpatterns = [
    path("", front.home, name="home"),
    path("poll/", front.poll, name="front_poll"),
    path("rules/", front.rules, name="rules"),
    path("privacy/", my_data.privacy, name="privacy"),
    path("play/bots/", lobby.against_bots, name="against_bots"),
    path("play/quick/", lobby.quick_game, name="quick_game"),
    path("play/new/", lobby.create, name="new_lobby"),
    path("join/", front.join_by_code, name="join_by_code"),
    path("table/<slug:slug>/", include(table_urls)),
    path("seat/<slug:token>/", seats.use_link, name="seat_link"),
    path("games/", history.my_games, name="my_games"),
    path("leaderboard/", players.leaderboard, name="leaderboard"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/block/", chat.block, name="block"),
    path("players/<str:name>/report/", chat.report, name="report"),
    path("accounts/preferences/", preferences.save, name="preferences"),
    path("accounts/data.json", my_data.download, name="download_data"),
    path("accounts/delete/", my_data.delete, name="delete_account"),
]
