from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from .models import Notice, Sanction, User
from .presence import NOTED_EVERY
from .sessions import others_on_this_device

# A banned player keeps their rights over their data.
OPEN_WHEN_BANNED = {
    "account_logout",
    "set_language",
    "privacy",
    "download_data",
    "delete_account",
    "dismiss_notice",
    "switch_person",
    "favicon",
}


class VisitMiddleware(MiddlewareMixin):
    """Notes that a user came by, and shows a banned one why instead of the site."""

    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponse | None:
        user, now = request.user, timezone.now()
        if not user.is_authenticated:
            return None
        if abs(now - user.last_seen) > timedelta(seconds=NOTED_EVERY):
            User.objects.filter(pk=user.pk).update(last_seen=now)
        # Renewed daily, so that a guest who keeps coming is never logged out.
        if request.session.get("renewed") != (today := now.date().isoformat()):
            request.session["renewed"] = today
        if (
            user.is_banned
            and request.resolver_match
            and request.resolver_match.url_name not in OPEN_WHEN_BANNED
        ):
            ban = (
                Sanction.objects.in_force().filter(user=user, kind=Sanction.Kind.BAN).order_by("until").last()
            )
            user.notices.filter(sanction=ban, kind=Notice.Kind.SANCTIONED).delete()  # this page says it all
            context = {"ban": ban, "others": others_on_this_device(request).values()}
            return render(request, "account/banned.html", context, status=403)
        return None
