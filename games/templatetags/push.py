from typing import Any

from django.template import Context, Library

from games.push.service import public_key

register = Library()


@register.inclusion_tag("parts/notify_me.html", takes_context=True)
def notify_me(context: Context, label: str, explains: bool = False) -> dict[str, Any]:
    """The button that turns notifications on here. ``explains`` says why, where they cannot work."""
    request = context["request"]
    return {
        "label": label,
        "explains": explains,
        "key": public_key(),
        "is_on": request.user.push_subscriptions.filter(session_key=request.session.session_key).exists(),
        **{name: context.get(name) for name in ("is_ios", "enclosing_app", "csrf_token")},
    }
