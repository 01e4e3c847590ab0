from collections.abc import Iterable
from typing import Any

from allauth.account import forms as allauth_forms
from allauth.core import context
from django import forms
from django.conf import settings
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from .logins import accounts_confirmed_at
from .models import User
from .names import clean_display_name, free_handle
from .text import look_alike

# Phones would otherwise correct or capitalise a name as it is typed.
NAME_INPUT = {"autocomplete": "username", "autocorrect": "off", "spellcheck": "false"}


def _name_field(**options: Any) -> forms.CharField:
    return forms.CharField(
        label=_("Your name"), max_length=100, widget=forms.TextInput(NAME_INPUT), **options
    )


def _email_field() -> forms.EmailField:
    """allauth's label says "e-mail" in French, where Canadians say "courriel"."""
    return forms.EmailField(label=_("Email address"), widget=forms.EmailInput({"autocomplete": "email"}))


def _reword(field: forms.Field, label: str | Promise, help_text: str | Promise = "") -> None:
    """Replaces allauth's words, and drops its placeholder, which only repeats the label."""
    field.label, field.help_text = str(label), str(help_text)
    del field.widget.attrs["placeholder"]


def _reword_new_password(form: forms.Form) -> None:
    _reword(form.fields["password1"], _("New password"), _("At least 8 characters."))
    _reword(form.fields["password2"], _("New password, again"))


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = forms.CharField(
            label=_("Your name or confirmed email address"),
            max_length=300,
            widget=forms.TextInput(NAME_INPUT),
        )
        _reword(self.fields["password"], _("Password"))


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    """It asks for one name, to be both the handle and the display name.

    If that handle is not free, the form comes back with the name as the display name, and offers a handle.
    """

    display_name = _name_field(required=False, help_text=_("Other players will see it."))
    field_order = ["display_name", "username", "password1", "email"]
    data: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = _name_field(help_text=_("Other players will see it."))
        self._ask_for_both_names(bool(self.data.get("display_name")))
        _reword(self.fields["password1"], _("Password"), _("At least 8 characters."))
        _reword(self.fields["email"], _("Email address (optional)"))
        if settings.MAIL_CONFIGURED:
            self.fields["email"].help_text = _("Only used to log in and to reset a forgotten password.")

    def clean_display_name(self) -> str:
        typed, user = self.cleaned_data["display_name"], context.request.user
        return clean_display_name(typed, user if user.is_authenticated else None) if typed else ""

    def full_clean(self) -> None:
        super().full_clean()
        is_not_free = self.is_bound and any(
            self.has_error("username", code) for code in ("taken", "look_alike")
        )
        if is_not_free and not self.data.get("display_name"):
            name = clean_display_name(self.data["username"])
            self.data = self.data.copy()
            self.data["display_name"], self.data["username"] = name, free_handle(name)
            self._ask_for_both_names(True)
            advice = _("You can still play as “%(name)s”, and log in with the name above or any other.")
            self.add_error("username", advice % {"name": name})
            self._bound_fields_cache.clear()  # they hold the old labels

    def _ask_for_both_names(self, both: bool) -> None:
        self.fields["display_name"].widget = forms.TextInput(NAME_INPUT) if both else forms.HiddenInput()
        if both:
            self.fields["username"].label, self.fields["username"].help_text = _("Name to log in with"), ""


class AddEmailForm(allauth_forms.AddEmailForm):  # type: ignore[misc]
    email = _email_field()


class ResetPasswordForm(allauth_forms.ResetPasswordForm):  # type: ignore[misc]
    email = _email_field()

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        self.users = accounts_confirmed_at(email)
        return email


class ChoosePasswordForm(allauth_forms.ResetPasswordKeyForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword_new_password(self)


class ChangePasswordForm(allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self.fields["oldpassword"], _("Current password"))
        _reword_new_password(self)


class GuestForm(forms.Form):
    """``taken`` holds the names of those already at the table."""

    name = _name_field()
    namesake = ""  # the one that the typed name looks like, if any

    def __init__(self, data: Any = None, taken: Iterable[str] = (), guest: User | None = None) -> None:
        super().__init__(data)
        self.taken, self.guest = taken, guest

    def clean_name(self) -> str:
        name = clean_display_name(self.cleaned_data["name"], self.guest)
        self.namesake = next((other for other in self.taken if look_alike(name, other)), "")
        if self.namesake:
            message = _("Someone here is already called %(name)s. If that is not you, add an initial.")
            raise forms.ValidationError(message % {"name": self.namesake})
        return name


class DisplayNameForm(forms.Form):
    display_name = _name_field(help_text=_("Other players will see it."))

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"display_name": user.display_name})
        self.user = user

    def clean_display_name(self) -> str:
        return clean_display_name(self.cleaned_data["display_name"], self.user)


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        if not user.has_usable_password():
            del self.fields["password"]

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
