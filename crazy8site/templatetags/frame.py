"""Tags for base.html, the frame around every page. An error page may be rendered without a request."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.template import Context, Library
from django.template.base import Parser, Token
from django.templatetags.static import static
from django.utils.crypto import salted_hmac
from django.utils.http import urlencode

from accounts.links import browser_origin
from crazy8site.hosting.bundles import BundleNode, bundles_of

register = Library()


@register.tag
def bundle(parser: Parser, token: Token) -> BundleNode:
    """Links to one file in place of the style sheets listed up to ``{% endbundle %}``."""
    nodelist = parser.parse(("endbundle",))
    parser.delete_first_token()
    return BundleNode(nodelist)


@register.simple_tag
def bundle_url(template_name: str) -> str:
    """Another page's bundle, if it is served."""
    return next((bundle.url or "" for bundle in bundles_of(template_name)), "")


@register.simple_tag(takes_context=True)
def session_mark(context: Context) -> str:
    """Changes with the session, without giving it away. A page with another mark needs another socket."""
    session = getattr(context.get("request"), "session", None)
    return salted_hmac("session_mark", getattr(session, "session_key", None) or "").hexdigest()[:12]


@register.simple_tag(takes_context=True)
def absolute_static(context: Context, name: str) -> str:
    if request := context.get("request"):
        with suppress(DisallowedHost):  # this is the page that refuses the host
            return browser_origin(request) + static(name)
    return settings.SITE_URL + static(name)


@register.simple_tag(takes_context=True)
def next_query(context: Context) -> str:
    """The query that brings a visitor back to this page after logging in, if it is worth coming back to."""
    request = context.get("request")
    if not request or not request.resolver_match:
        return ""
    route = request.resolver_match.url_name or ""
    if route.startswith("account"):  # between logging in and signing up, the destination stays the same
        path = request.POST.get("next") or request.GET.get("next")
    else:
        # The address that a form was posted to may not answer a GET.
        path = request.method != "POST" and request.get_full_path()
    return f"?{urlencode({'next': path}).replace('%2F', '/')}" if path and path != "/" else ""


@register.simple_tag
def main_script() -> str:
    """In development, the modules as they are edited."""
    return static("js/main.js" if settings.DEBUG else "linked/main.js")
