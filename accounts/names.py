"""Which names a person may take: a display name that others see, and a handle that is unique on the site."""

import re
import secrets
import unicodedata
from collections.abc import Iterable
from itertools import count

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from .models import BlockedWord, Sanction, User
from .models.user import NAME_LENGTH
from .text import fold, look_alike, skeleton, tidy, words

BOT_NAMES = ("Castor", "Huard", "Orignal", "Harfang", "Caribou", "Béluga")
_RESERVED = {
    skeleton(name) for name in (*BOT_NAMES, "Anonymous", "Anonyme", "Crazy 8", "Moderator", "Modérateur")
}
_BOT_WORDS = {skeleton("bot"), skeleton("robot")}
_NOT_IN_A_HANDLE = re.compile(r"[/\\@]")  # it must fit in an address, and not pass for an email address


def clean_display_name(typed: str, owner: User | None = None, is_bot: bool = False) -> str:
    """Return the name as it will be shown, or raise ValidationError. Other people may have the same one."""
    name = tidy(unicodedata.normalize("NFKC", typed))
    if not 2 <= len(name) <= NAME_LENGTH:
        raise ValidationError(
            _("A name has 2 to %(most)d characters.") % {"most": NAME_LENGTH}, code="length"
        )
    if not _is_readable(name):
        message = _("A name needs at least one letter or digit, and no piled-up accents.")
        raise ValidationError(message, code="characters")
    spaced = re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])", " ", name)  # "BadWord" is two words to a reader
    unnumbered = re.sub(r"[\d\W_]+$", "", name)
    parts = words(spaced) + spaced.split() + name.split()
    is_reserved = _RESERVED & {skeleton(name), skeleton(unnumbered)} or _BOT_WORDS & set(map(skeleton, parts))
    if is_reserved and not is_bot:
        raise ValidationError(_("That name is kept for the site and its bots."), code="reserved")
    if BlockedWord.objects.found_in(name, spaced):
        raise ValidationError(_("That name holds a word that is not allowed here."), code="blocked_word")
    resets = owner.sanctions.values_list("former_display_name", flat=True) if owner else ()
    if any(former and look_alike(name, former) for former in resets):
        raise ValidationError(_("A moderator has reset that name. Choose another."), code="reset")
    return name


def clean_handle(typed: str, owner: User | None = None) -> str:
    """A display name that nobody else has or resembles as a handle. ``owner`` may keep theirs."""
    name = clean_display_name(typed, owner)
    if _NOT_IN_A_HANDLE.search(name):
        raise ValidationError(_("A name to log in with cannot hold a slash or an @."), code="characters")
    others = User.objects.exclude(pk=owner.pk) if owner else User.objects.all()
    if (
        others.filter(name_key=fold(name)).exists()
        or Sanction.objects.filter(former_name=fold(name)).exists()
    ):
        raise ValidationError(_("That name is taken."), code="taken")
    if any(look_alike(name, other.username) for other in others.filter(name_skeleton=skeleton(name))):
        raise ValidationError(_("That name looks too much like another player’s."), code="look_alike")
    return name


def free_handle(stem: str, digits: int = 1) -> str:
    """A handle that nobody has, made of the stem and a number of at least this many digits."""
    while True:
        name = numbered(stem, max(2, random_number(digits)))
        taken = User.objects.filter(name_skeleton=skeleton(name))
        if not (taken.exists() or Sanction.objects.filter(former_name=fold(name)).exists()):
            return name
        digits += 1


def guest_handle() -> str:
    """Random, so that a guest takes no name from anyone, and nobody can guess their profile's address."""
    return f"guest-{secrets.token_hex(8)}"


def random_number(digits: int) -> int:
    lowest: int = 10 ** (digits - 1)
    return lowest + secrets.randbelow(9 * lowest)


def distinct_names(people: Iterable[User | None]) -> dict[int, str]:
    """The name to show for each person at one table, by user id.

    Where names look alike, the later ones get a number. Accounts come before guests, and then the older user
    first, so that a name stays the same from the lobby to the game.
    """
    shown: dict[int, str] = {}
    for user in sorted(filter(None, people), key=lambda user: (user.is_guest, user.pk)):
        name, numbers = user.display_name, count(2)
        while any(look_alike(name, other) for other in shown.values()):
            name = numbered(user.display_name, next(numbers))
        shown[user.pk] = name
    return shown


def numbered(stem: str, number: int) -> str:
    return f"{stem[: NAME_LENGTH - len(str(number)) - 1].rstrip()} {number}"


def _is_readable(name: str) -> bool:
    """Many scripts write vowels and tones as marks on a letter, but none piles up three."""
    marked = "".join("\0" if unicodedata.category(c) in ("Mn", "Mc", "Me") else c for c in name)
    return any(c.isalnum() for c in name) and "\0\0\0" not in marked
