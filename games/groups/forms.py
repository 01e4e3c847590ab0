"""A group's name and call link, and its game nights."""

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.fields import TidyField
from accounts.models import BlockedWord
from games.editing_form import EditingForm
from games.models import GameNight
from games.scheduling.forms import StartForm

LONGEST_CALL_LINK, LONGEST_PASTE = 200, 2000


class NewGroupForm(forms.Form):
    group_name = TidyField(
        label=_("The group’s name"), max_length=40, widget=forms.TextInput({"placeholder": _("Chez Julie")})
    )

    def clean_group_name(self) -> str:
        name: str = self.cleaned_data["group_name"]
        if "group_name" in self.changed_data and BlockedWord.objects.found_in(name):
            raise ValidationError(_("That name holds a word that is not allowed here."))
        return name


class GroupForm(NewGroupForm, EditingForm):
    call_link = TidyField(
        label=_("Link to your video call (optional)"),
        max_length=LONGEST_PASTE,
        required=False,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )

    def clean_call_link(self) -> str:
        """It takes a link with no scheme, or the whole invitation that holds one."""
        if not (words := self.cleaned_data["call_link"].split()):
            return ""
        link: str = next((word for word in words if word.lower().startswith("https://")), " ".join(words))
        link = link.rstrip(".,;)") if "://" in link else f"https://{link}"
        URLValidator(["https"], message=_("That is not a link. It should start with https://."))(link)
        if len(link) > LONGEST_CALL_LINK:
            raise ValidationError(_("A link has at most %(most)d characters.") % {"most": LONGEST_CALL_LINK})
        if BlockedWord.objects.found_in(link):
            raise ValidationError(_("That link holds a word that is not allowed here."))
        return link


class NightForm(StartForm):
    weekly = forms.BooleanField(label=_("Every week, at the same time"), required=False)

    def __init__(self, data: QueryDict | None, night: GameNight, is_organiser: bool) -> None:
        self.scheduled = night
        super().__init__(data, initial={"starts_at": night.starts_at, "weekly": night.weekly})
        if not is_organiser:
            del self.fields["weekly"]
