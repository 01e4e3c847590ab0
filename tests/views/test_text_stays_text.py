import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.models import BlockedWord, Invitation, Notice, User
from games.lobbies import chat
from games.models import Entry, Lobby, PlayerGroup, Tournament
from games.moderation import actions, reports
from tests.support.cast import browser
from tests.views.routes import ROUTES

MARKUP = '"><xmp>'


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["public open", "public running", "public finished"], indirect=True)
def test_what_people_type_never_becomes_markup(scene, owner):
    *_, ana, ben, moderator = scene.people
    for user in User.objects.all():  # as `createsuperuser` would allow
        user.username += MARKUP
        user.save()
    scene.values["name"] += MARKUP
    Lobby.objects.update(title=MARKUP)
    PlayerGroup.objects.update(name=MARKUP, call_link=f"https://example.org/{MARKUP}")
    Tournament.objects.update(name=MARKUP)
    Entry.objects.update(name=MARKUP)
    Notice.objects.update(subject=MARKUP)
    User.objects.update(display_name=MARKUP)
    message = chat.say(scene.lobby.pk, ben, MARKUP)
    reports.file_report(ana, ben, "message", MARKUP, message, None)
    actions.warn(moderator, ana, MARKUP)
    Invitation.objects.update(note=MARKUP)
    BlockedWord.objects.create(word=MARKUP)

    host, staff = scene.browsers[2], browser(owner)
    pages = [host.get(scene.path(name)) for name in ROUTES]
    pages += [host.get(scene.path("report"), {"message": message.pk}), staff.get("/admin/")]
    pages += [host.post("/join/", {"code": MARKUP}), browser().post(scene.path("join"), {"name": MARKUP})]
    for model in admin.site._registry if scene.stage == "running" else ():
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        pages.append(staff.get(address))
        if row := model.objects.order_by("pk").last():
            pages.append(staff.get(f"{address}{row.pk}/change/"))
    html = {page.request["PATH_INFO"]: page.text for page in pages if "html" in page.get("Content-Type", "")}
    assert "&lt;xmp&gt;" in html[scene.path("table")]
    assert [path for path, text in html.items() if "<xmp>" in text] == []
