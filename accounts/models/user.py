from typing import Any, ClassVar

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.presence import here_since
from accounts.text import fold, skeleton, tidy

from .looks import Avatar, Colour

NAME_LENGTH = 30


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """Someone whose name was reset while they were away knows only the old one."""
        key = fold(username or "")
        return self.filter(name_key=key).first() or self.filter(sanctions__former_name=key)[:1].get()

    def create_user(
        self, username: str, email: str = "", password: str | None = None, **fields: Any
    ) -> "User":
        user = self.model(username=tidy(username), email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, email: str = "", password: str | None = None) -> "User":
        """Whoever runs ``createsuperuser`` controls the site, so their address needs no confirming."""
        name = self.model._meta.get_field("username").clean(tidy(username), None)
        with transaction.atomic():
            owner = self.create_user(name, email, password, is_staff=True, is_superuser=True)
            if email:
                owner.emailaddress_set.create(email=email.lower(), verified=True, primary=True)  # type: ignore[attr-defined]
        return owner

    def owners(self) -> models.QuerySet["User"]:
        """Those who can log in to the admin and give out rights."""
        able = self.filter(is_active=True, is_staff=True, is_superuser=True, is_guest=False)
        return able.exclude(banned_until__gt=timezone.now())


class User(AbstractBaseUser, PermissionsMixin):
    class Theme(models.TextChoices):
        AUTO = "auto", _("Same as my device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    # The handle: unique on the site, for logging in and for the profile's address. A guest's is random.
    username = models.CharField(_("login name"), max_length=NAME_LENGTH, unique=True)
    # What other players see. It is made distinct only at a table, by ``accounts.names.distinct_names``.
    display_name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    display_key = models.TextField(db_index=True, editable=False, default="")  # folded, for searches
    # Both databases compare these byte for byte, so they agree on which names are the same.
    name_key = models.TextField(unique=True, editable=False)
    name_skeleton = models.TextField(db_index=True, editable=False)
    email = models.EmailField(_("email address"), blank=True)
    is_guest = models.BooleanField(_("guest"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("may open the admin"), default=False)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)
    last_seen = models.DateTimeField(_("last seen"), default=timezone.now, db_index=True)
    # The latest end among the sanctions in force, kept here so that no request has to look them up.
    muted_until = models.DateTimeField(_("muted until"), null=True, blank=True)
    banned_until = models.DateTimeField(_("banned until"), null=True, blank=True)

    # Empty until chosen. Each table then picks one that is free.
    avatar = models.CharField(_("avatar"), max_length=12, choices=Avatar, blank=True)
    colour = models.CharField(_("colour"), max_length=12, choices=Colour, blank=True)
    large_cards = models.BooleanField(_("Large cards and text"), default=False)
    theme = models.CharField(_("theme"), max_length=5, choices=Theme, default=Theme.AUTO)
    four_colours = models.BooleanField(_("Four-colour deck"), default=False)
    sort_by_rank = models.BooleanField(_("Sort my hand by rank instead of suit"), default=False)
    auto_draw = models.BooleanField(_("Draw for me when nothing fits"), default=False)
    sound = models.BooleanField(_("Sounds"), default=True)
    hints = models.BooleanField(_("Hints for new players"), default=True)
    called_to_public_games = models.BooleanField(default=False, db_index=True, editable=False)
    last_table_options = models.JSONField(default=dict, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]
    PREFERENCES = (
        "avatar",
        "colour",
        "large_cards",
        "four_colours",
        "sort_by_rank",
        "auto_draw",
        "sound",
        "hints",
        "theme",
    )

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")

    def __str__(self) -> str:
        return self.display_name

    def save(self, **kwargs: Any) -> None:
        self.display_name = self.display_name or self.username
        self.display_key = fold(self.display_name)
        self.name_key, self.name_skeleton = fold(self.username), skeleton(self.username)
        if {"username", "display_name"} & set(fields := kwargs.get("update_fields") or ()):
            derived = ["name_key", "name_skeleton"] if "username" in fields else []
            kwargs["update_fields"] = [*fields, *derived, "display_name", "display_key"]
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])

    @property
    def full_label(self) -> str:
        """Both names, for moderators, who must tell apart people who are called the same."""
        return self.username if self.display_name == self.username else f"{self} ({self.username})"

    @property
    def is_here(self) -> bool:
        """Whether they have a page of the site open."""
        return self.last_seen > here_since()

    @property
    def is_muted(self) -> bool:
        return bool(self.muted_until and self.muted_until > timezone.now())

    @property
    def is_banned(self) -> bool:
        return bool(self.banned_until and self.banned_until > timezone.now())
