from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import BlockedWord, User
from accounts.text import tidy
from games import access
from games.errors import Conflict, Malformed, TooFast, lazy_format
from games.models import ChatMessage
from games.models.chat import MESSAGE_LENGTH

from .editing import editing

BURST, BURST_PERIOD = 6, timedelta(seconds=15)
DOUBLE_TAP = timedelta(seconds=3)  # the same message again within this time is the same tap


def say(lobby_id: int, author: User, text: str = "", phrase: str = "") -> ChatMessage:
    text = "" if phrase else tidy(text)
    with editing(lobby_id, must_be_open=False) as lobby:
        access.require_voice(author, lobby, typed=not phrase)
        if not (text or phrase in ChatMessage.Phrase.values):
            raise Malformed("empty", _("Type a message, or pick a phrase."))
        if len(text) > MESSAGE_LENGTH:
            message = lazy_format(_("A message has at most %(limit)d characters."), limit=MESSAGE_LENGTH)
            raise Malformed("too_long", message)
        if text and BlockedWord.objects.found_in(text):
            raise Conflict("blocked_word", _("That message holds a word that is not allowed here."))
        latest = lobby.messages.filter(author=author).order_by("pk").last()
        is_repeat = latest and (latest.text, latest.phrase) == (text, phrase)
        if latest and is_repeat and abs(timezone.now() - latest.created_at) < DOUBLE_TAP:
            return latest
        recent = author.messages.filter(created_at__range=(timezone.now() - BURST_PERIOD, timezone.now()))
        if settings.RATE_LIMITED and recent.count() >= BURST:
            raise TooFast("chat_rate", _("You are chatting too fast. Wait a few seconds."))
        return lobby.messages.create(author=author, text=text, phrase=phrase)
