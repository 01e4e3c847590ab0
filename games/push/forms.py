"""A browser's subscription. It decides where the server sends requests, so nothing in it is trusted."""

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.core.exceptions import ValidationError
from django.utils.http import urlsafe_base64_decode
from django.utils.translation import gettext_lazy as _

from .service import service_of

_DAMAGED = _("The browser sent a damaged key for notifications.")


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField()
    p256dh = forms.RegexField(r"\A[-_A-Za-z0-9]{87}=?\Z", error_messages={"invalid": _DAMAGED})
    auth = forms.RegexField(r"\A[-_A-Za-z0-9]{22}(==)?\Z", error_messages={"invalid": _DAMAGED})
    time_zone = forms.CharField(max_length=64, required=False)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not service_of(endpoint):
            raise ValidationError(
                _("This browser uses a push service other than Apple’s, Google’s, Mozilla’s or Microsoft’s.")
            )
        return endpoint

    def clean_p256dh(self) -> str:
        key: str = self.cleaned_data["p256dh"]
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_base64_decode(key))
        except ValueError:
            raise ValidationError(_DAMAGED) from None
        return key
