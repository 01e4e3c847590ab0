from django.urls import include, path

from games.displays.web import pairing_page
from games.people.web import claims, devices, removals

from . import organiser_pages, pages

tournament_urls = [
    path("", pages.page, name="tournament"),
    path("withdraw/", pages.withdraw, name="withdraw"),
    path("projector/", pages.projector, name="projector"),
    path("standings/", pages.standings, name="standings"),
    path("standings.csv", pages.standings_file, name="standings_file"),
    path("event.ics", pages.calendar_file, name="calendar_file"),
    path("options/", organiser_pages.edit, name="tournament_options"),
    path("control/", organiser_pages.control, name="tournament_control"),
    path("players/", organiser_pages.players, name="tournament_players"),
]

urlpatterns = [
    path("new/", organiser_pages.edit, name="new_tournament"),
    path("place/<slug:token>/", devices.lapsed_link, name="entry_link"),
    path("<invite:slug>/", include(tournament_urls)),
    path("<invite:event>/tv/", pairing_page.page, name="tournament_displays"),
    path("<invite:event>/device/", claims.ask, name="claim_in_event"),
    path("<invite:event>/remove/", removals.remove, name="remove_from_event"),
]
