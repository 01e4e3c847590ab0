"""Which names a person may take."""

import re
import secrets
import unicodedata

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
_BLANK_LETTERS = "\u115f\u1160"


def clean_name(typed: str, owner: User | None = None) -> str:
    """Return the name as it will be shown, or raise ValidationError. ``owner`` may keep their own."""
    name = _acceptable(typed)
    others = User.objects.exclude(pk=owner.pk) if owner and owner.pk else User.objects.all()
    if Sanction.objects.filter(former_name=fold(name)).exists():
        raise ValidationError(_("That name is taken."), code="reset")
    if others.filter(name_key=fold(name)).exists():
        raise ValidationError(_("That name is taken."), code="taken")
    if any(look_alike(name, other.username) for other in others.filter(name_skeleton=skeleton(name))):
        raise ValidationError(_("That name looks too much like another player’s."), code="look_alike")
    return name


def clean_guest_name(typed: str) -> str:
    """A guest whose name is taken gets it with a number, rather than a second form to fill."""
    try:
        return clean_name(typed)
    except ValidationError as error:
        if error.code != "taken":
            raise
    return numbered(tidy(typed))


def numbered(stem: str, digits: int = 1) -> str:
    """A free name made of the stem and a number of at least this many digits."""
    while True:
        number = str(max(2, 10 ** (digits - 1) + secrets.randbelow(9 * 10 ** (digits - 1))))
        name = f"{stem[: NAME_LENGTH - len(number) - 1].rstrip()} {number}"
        if not User.objects.filter(name_skeleton=skeleton(name)).exists():
            return name
        digits += 1


def _acceptable(typed: str) -> str:
    name = tidy(unicodedata.normalize("NFKC", typed))
    if not 2 <= len(name) <= NAME_LENGTH:
        raise ValidationError(
            _("A name has 2 to %(most)d characters.") % {"most": NAME_LENGTH}, code="length"
        )
    if not _is_well_spelled(name):
        message = _("Start with a letter or digit, then use letters, digits, spaces and . ' - _ only.")
        raise ValidationError(message, code="characters")
    spaced = re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])", " ", name)  # "BadWord" is two words to a reader
    unnumbered = re.sub(r"[\d\W_]+$", "", name)
    parts = words(spaced) + spaced.split() + name.split()
    if _RESERVED & {skeleton(name), skeleton(unnumbered)} or _BOT_WORDS & set(map(skeleton, parts)):
        raise ValidationError(_("That name is kept for the site and its bots."), code="reserved")
    if BlockedWord.objects.found_in(name, spaced):
        raise ValidationError(_("That name holds a word that is not allowed here."), code="blocked_word")
    return name


def _is_well_spelled(name: str) -> bool:
    """Many scripts write vowels and tones as marks on a letter, but none piles up three."""
    marked = "".join("\0" if unicodedata.category(c) in ("Mn", "Mc") else c for c in name)
    spelling = r"[^\W_]\x00{0,2}(?:\w\x00{0,2}|[ .'’-])*"
    return bool(re.fullmatch(spelling, marked)) and not set(name) & set(_BLANK_LETTERS)
