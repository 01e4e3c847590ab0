from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {"guests_allowed": settings.GUESTS_ALLOWED, "mail_configured": settings.MAIL_CONFIGURED}
