from django.urls import include, path

from games.displays.web import pairing_page
from games.people.web import claims, removals

from . import history_page, night_pages, pages, real_cards_page, settings_pages

group_urls = [
    path("", pages.by_id, name="group_by_id"),
    path("play/", pages.play, name="group_play"),
    path("leave/", pages.leave, name="leave_group"),
    path("history/", history_page.page, name="group_history"),
    path("season/", history_page.new_season, name="new_season"),
    path("nights/new/", night_pages.edit, name="new_night"),
    path("nights/<id:night_id>/", night_pages.edit, name="change_night"),
    path("nights/<id:night_id>/answer/", night_pages.answer, name="answer_night"),
    path("nights/<id:night_id>/night.ics", night_pages.calendar_file, name="night_calendar"),
    path("real-cards/", real_cards_page.note, name="note_game"),
    path("real-cards/<id:noted_id>/undo/", real_cards_page.undo, name="undo_noted_game"),
    path("members/", settings_pages.page, name="group_settings"),
    path("members/remove/", removals.remove, name="remove_from_group"),
    path("members/organiser/", settings_pages.set_organiser, name="set_organiser"),
    path("rules/", settings_pages.usual_rules, name="group_rules"),
    path("link/", settings_pages.replace_link, name="replace_group_link"),
    path("tv/", pairing_page.page, name="group_displays"),
    path("<invite:invite>/", pages.page, name="group"),
    path("<invite:invite>/device/", claims.ask, name="claim_in_group"),
]

urlpatterns = [
    path("new/", pages.create, name="new_group"),
    path("<int:group_id>/", include(group_urls)),
]
