from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from .logins import accounts_confirmed_at
from .models import User
from .names import clean_guest_name

# Phones would otherwise correct or capitalise a name as it is typed.
NAME_INPUT = {"autocomplete": "username", "autocorrect": "off", "spellcheck": "false"}


def _name_field(**options: Any) -> forms.CharField:
    return forms.CharField(
        label=_("Your name"), max_length=100, widget=forms.TextInput(NAME_INPUT), **options
    )


def _email_field() -> forms.EmailField:
    """allauth's label says "e-mail" in French, where Canadians say "courriel"."""
    return forms.EmailField(label=_("Email address"), widget=forms.EmailInput({"autocomplete": "email"}))


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = forms.CharField(
            label=_("Your name or confirmed email address"),
            max_length=300,
            widget=forms.TextInput(NAME_INPUT),
        )
        self.fields["password"].help_text = ""
        del self.fields["password"].widget.attrs["placeholder"]


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    field_order = ["username", "password1", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = _name_field(help_text=_("Other players will see it."))
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["email"].label = _("Email address (optional)")
        if settings.MAIL_CONFIGURED:
            self.fields["email"].help_text = _("Only used to log in and to reset a forgotten password.")
        for name in ("password1", "email"):
            del self.fields[name].widget.attrs["placeholder"]


class AddEmailForm(allauth_forms.AddEmailForm):  # type: ignore[misc]
    email = _email_field()


class ResetPasswordForm(allauth_forms.ResetPasswordForm):  # type: ignore[misc]
    email = _email_field()

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        self.users = accounts_confirmed_at(email)
        return email


class GuestForm(forms.Form):
    name = _name_field()

    def clean_name(self) -> str:
        return clean_guest_name(self.cleaned_data["name"])


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = User.PREFERENCES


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
