"""What ``simulate`` and ``play`` share: loading somebody's bot, and saying how it failed."""

from collections.abc import Callable
from traceback import format_exception

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from games.bots import own
from games.engine import Action, MalformedRecord, SeatView
from games.narration.records import explain_malformed


def load_bot(name: str) -> Callable[[SeatView], Action]:
    if ":" not in name:
        raise CommandError(_("Name a bot by its file and its function, like mybot:play."))
    try:
        return own.load(name)
    except Exception as error:
        raise CommandError(
            _("Cannot load %(bot)s: %(cause)s") % {"bot": name, "cause": cause_of(error)}
        ) from None


def cause_of(error: BaseException) -> str:
    """With the traceback from the bot's own code on."""
    if isinstance(error, MalformedRecord):
        return explain_malformed(error)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals["__name__"].startswith(("games.", "importlib")):
        frames = frames.tb_next
    return "".join(format_exception(type(error), error, frames)).strip()


def failure(name: str, game: str, view: SeatView, action: Action | None, cause: str) -> CommandError:
    position = [f"  {field} = {value!r}" for field, value in view._asdict().items()]
    heading = _("%(bot)s failed in game %(game)s, at this position:") % {"bot": name, "game": game}
    return CommandError("\n".join([heading, *position, *([repr(action)] if action else []), cause]))
