"""The screens that are about one person: a new device, and waiting to be let in."""

from dataclasses import dataclass
from typing import Any, Self

from games import news
from games.models import Removal
from games.news import UserChanged
from games.people import devices, vouching
from games.screens.screen import Facts, Visit, WholePageScreen


@dataclass(frozen=True)
class ClaimScreen(WholePageScreen):
    """The four digits, shown until someone vouches for this browser."""

    token: str

    reads_session = True

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(visit.session.get(vouching.SESSION_KEY, ""))

    def load(self) -> Facts:
        """It also passes the request on to others, once those who were asked have left or waited too long."""
        if not (claim := vouching.uncollected(self.token)) or claim.confirmed_at:
            return Facts(("answered",), ())
        asked = [one.user.pk for one in vouching.call_vouchers(claim)]
        return Facts(
            (claim.digits, asked, claim.first_voucher_id, claim.person.is_here),
            (UserChanged(claim.person_id), news.of_place(claim.place)),
        )


@dataclass(frozen=True)
class DeviceCodeScreen(WholePageScreen):
    """A code for another device, shown until it is used or expires."""

    code: str
    session_key: str

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(address["code"], visit.session.session_key or "")

    def load(self) -> Facts:
        device = devices.showing_a_code().filter(code=self.code, session=self.session_key).first()
        return Facts((bool(device),), (UserChanged(device.user_id),) if device else ())


@dataclass(frozen=True)
class RemovedScreen(WholePageScreen):
    """Stands in for a page that someone was put out of, until they are let back in."""

    user_id: int

    @classmethod
    def find(cls, visit: Visit, **address: Any) -> Self:
        return cls(visit.viewer.user_id or 0)

    def load(self) -> Facts:
        removals = Removal.objects.filter(user=self.user_id).order_by("pk").values_list("pk", flat=True)
        return Facts(tuple(removals), (UserChanged(self.user_id),))
