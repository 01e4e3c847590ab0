"""Noting a game that was played with real cards, and undoing that."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.person_keys import person_key
from accounts.requests import SiteRequest
from accounts.text import fold
from games.errors import Conflict, Malformed
from games.groups import real_cards
from games.places import people_in
from games.screens.looks import look_of
from games.screens.summaries import GroupSummary
from games.views.shortcuts import go_to, group_of_member, limit


@require_http_methods(["GET", "HEAD", "POST"])
def note(request: SiteRequest, group_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    people = {person_key(one.user): one for one in sorted(people_in(group), key=lambda one: fold(one.name))}
    order = request.POST.get("order", "").split()
    if request.method == "POST":
        limit(request, "plan")
        try:
            real_cards.note(group.pk, me.user, [people[key].user.pk if key in people else 0 for key in order])
        except (Conflict, Malformed) as error:
            messages.error(request, str(error.message))
        else:
            messages.success(request, _("It counts. It can be undone from the past games."))
            return redirect(group)
    context = {
        "group": GroupSummary.of(group),
        "people": [(key, one.name, look_of(one.user)) for key, one in people.items()],
        "order": " ".join(key for key in order if key in people),
    }
    return render(request, "groups/real_cards.html", context)


@require_POST
def undo(request: SiteRequest, group_id: int, noted_id: int) -> HttpResponse:
    group, me = group_of_member(request, group_id)
    real_cards.undo(group.pk, me.user, noted_id)
    return go_to(request, reverse("group_history", args=[group.pk]))
