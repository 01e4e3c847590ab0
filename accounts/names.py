"""Which names a person may take."""

import re
import secrets
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from .models import BlockedWord, User
from .models.user import NAME_LENGTH
from .text import fold, skeleton, tidy, words

BOT_NAMES = ("Castor", "Huard", "Orignal", "Harfang", "Caribou", "Béluga")
_RESERVED = {
    skeleton(name) for name in (*BOT_NAMES, "Anonymous", "Anonyme", "Crazy 8", "Moderator", "Modérateur")
}
_BOT_WORDS = {skeleton("bot"), skeleton("robot")}


def clean_name(typed: str, owner: User | None = None) -> str:
    """Return the name as it will be shown, or raise ValidationError. ``owner`` may keep their own."""
    name = _acceptable(typed)
    others = User.objects.exclude(pk=owner.pk) if owner and owner.pk else User.objects.all()
    if others.filter(name_key=fold(name)).exists():
        raise ValidationError(_("That name is taken."), code="taken")
    if others.filter(name_skeleton=skeleton(name)).exists():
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
    if not re.fullmatch(r"[^\W_][\w .'’-]*", name) or re.search("[\u115f\u1160]", name):  # blank "letters"
        message = _("Start with a letter or digit, then use letters, digits, spaces and . ' - _ only.")
        raise ValidationError(message, code="characters")
    if skeleton(name) in _RESERVED or _BOT_WORDS & set(map(skeleton, words(name) + name.split())):
        raise ValidationError(_("That name is kept for the site and its bots."), code="reserved")
    # "BadWord" is two words to a reader.
    if BlockedWord.objects.found_in(name, re.sub(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])", " ", name)):
        raise ValidationError(_("That name holds a word that is not allowed here."), code="blocked_word")
    return name
