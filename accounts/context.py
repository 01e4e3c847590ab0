from typing import Any

from django.conf import settings
from django.http import HttpRequest

from .user_agents import enclosing_app, is_ios


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "guests_allowed": settings.GUESTS_ALLOWED,
        "mail_configured": settings.MAIL_CONFIGURED,
        "enclosing_app": enclosing_app(request),
        "is_ios": is_ios(request),
    }
