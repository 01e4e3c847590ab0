"""How a person may choose to look at a table."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Avatar(models.TextChoices):
    """Each value is the id of a drawing in img/avatars.svg."""

    FOX = "fox", _("Fox")
    CAT = "cat", _("Cat")
    BEAR = "bear", _("Bear")
    RABBIT = "rabbit", _("Rabbit")
    FROG = "frog", _("Frog")
    SNOWMAN = "snowman", _("Snowman")
    BUN = "bun", _("Grey bun and glasses")
    MOUSTACHE = "moustache", _("White moustache")
    TUQUE = "tuque", _("Red tuque")
    CURLS = "curls", _("Dark curls")
    BRAIDS = "braids", _("Red braids")
    CAP = "cap", _("Baseball cap")


class Colour(models.TextChoices):
    """Each value has its shade in css/avatars.css."""

    SKY = "sky", _("Sky blue")
    YELLOW = "yellow", _("Yellow")
    PINK = "pink", _("Pink")
    MINT = "mint", _("Mint green")
    VIOLET = "violet", _("Violet")
    ORANGE = "orange", _("Orange")
    RED = "red", _("Red")
    BLUE = "blue", _("Blue")


# Someone who has not chosen is given a creature, since a face would be a guess at who they are.
DEFAULT_AVATARS = (Avatar.FOX, Avatar.CAT, Avatar.BEAR, Avatar.RABBIT, Avatar.FROG, Avatar.SNOWMAN)


def default_look(user_id: int) -> tuple[str, str]:
    """An avatar and a colour."""
    return DEFAULT_AVATARS[user_id % len(DEFAULT_AVATARS)], Colour.values[user_id % len(Colour)]
