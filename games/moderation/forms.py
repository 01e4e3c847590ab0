from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.fields import TidyField
from games.models import Report


class ReportForm(forms.Form):
    about = forms.ChoiceField(label=_("What is the problem?"), widget=forms.RadioSelect)
    reason = TidyField(label=_("What happened?"), max_length=500, widget=forms.Textarea({"rows": 3}))
    block = forms.BooleanField(label=_("Also block this player"), required=False)

    def __init__(self, data: Any, subject: Report.About) -> None:
        """``subject`` is what the reporter came from. A message, title or group is offered only then."""
        offered = (subject, Report.About.NAME, Report.About.CONDUCT)
        choices = [(about.value, about.label) for about in Report.About if about in offered]
        super().__init__(data, initial={"about": subject})
        self.fields["about"].choices = choices  # type: ignore[attr-defined]
