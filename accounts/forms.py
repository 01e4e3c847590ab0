from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.conf import settings
from django.utils.functional import Promise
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
    field_order = ["username", "password1", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = _name_field(help_text=_("Other players will see it."))
        _reword(self.fields["password1"], _("Password"), _("At least 8 characters."))
        _reword(self.fields["email"], _("Email address (optional)"))
        if settings.MAIL_CONFIGURED:
            self.fields["email"].help_text = _("Only used to log in and to reset a forgotten password.")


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
