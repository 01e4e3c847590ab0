from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.text import tidy
from games.models import Report


class ReportForm(forms.Form):
    about = forms.ChoiceField(label=_("What is the problem?"), widget=forms.RadioSelect)
    reason = forms.CharField(label=_("What happened?"), max_length=500, widget=forms.Textarea({"rows": 3}))
    block = forms.BooleanField(label=_("Also block this player"), required=False)

    def __init__(self, data: Any, about_a_message: bool) -> None:
        choices = [c for c in Report.About.choices if about_a_message or c[0] != Report.About.MESSAGE]
        super().__init__(data, initial={"about": "message" if about_a_message else "conduct"})
        self.fields["about"].choices = choices  # type: ignore[attr-defined]

    def clean_reason(self) -> str:
        reason = tidy(self.cleaned_data["reason"])
        self.fields["reason"].validate(reason)  # it may have held only invisible characters
        return reason
