"""A guest with no signed-in device gets one place back, on the word of someone there.

The new browser is shown four digits. Whoever enters them vouches that they can see or hear that person.
The place then goes to a new guest, whom that browser becomes, so it gets nothing else of the old one's.
"""

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.translation import gettext_lazy as _

from accounts.guests import guest_like
from accounts.models import Notice, User
from games import news, places
from games.access import vouching as access
from games.errors import Conflict, Malformed, TooFast
from games.locking import lock_tables_of
from games.models import Claim, Seat, Tournament
from games.models.claim import ClaimQuerySet
from games.models.place import Place
from games.places import Person

from . import holdings, notices

MOST_WAITING = 20  # for one place
SESSION_KEY = "claim"  # where the new browser keeps its token


def uncollected(token: str) -> Claim | None:
    """A browser's request, while it waits or until that browser has become the newcomer."""
    return (Claim.objects.waiting() | Claim.objects.undoable()).exclude(digits="").filter(token=token).first()


@transaction.atomic
def ask(place: Place, person: User, asker_id: int | None = None) -> Claim:
    """``asker_id`` is logged in on that browser, and gets the place only if vouched for as them before."""
    access.require_claimable(person, place)
    if isinstance(place, Tournament) and place.group and places.belongs(person, place.group):
        place = place.group  # its games count there, so the entry and the membership must stay together
    if Claim.objects.waiting().filter(**places.about(place)).count() >= MOST_WAITING:
        raise TooFast("too_many_requests", _("Too many people are waiting. Try again in a few minutes."))
    is_vouched_for = Claim.objects.undoable().filter(person=person, newcomer=asker_id).exists()
    claim = Claim.objects.create(
        person=person,
        newcomer_id=asker_id if is_vouched_for else None,
        digits=get_random_string(4, "0123456789"),
        **places.about(place),
    )
    call_vouchers(claim)
    return claim


def call_vouchers(claim: Claim) -> list[Person]:
    """Ask those who can answer now, and return them. The waiting page repeats this, as people leave."""
    vouchers = access.vouchers_for(claim)
    asked = vouchers if claim.first_voucher_id else places.who_answers(vouchers, claim.created_at)
    notices.tell_each(
        [one.user.pk for one in asked],
        Notice.Kind.NEW_DEVICE,
        claim.path,
        claim.group_id,
        subject=_name(claim),
    )
    return asked


@transaction.atomic
def confirm(token: str, voucher: User, digits: str) -> bool:
    """Returns whether the place has moved. If not, a second member must agree."""
    claim = _locked(Claim.objects.waiting(), token)
    if claim.first_voucher == voucher:  # a second tap
        return False
    access.require_may_answer(voucher, claim)
    if not constant_time_compare(digits, claim.digits):
        raise Malformed("digits", _("Those are not the digits on that person’s screen."))
    if not access.needs_a_second(voucher, claim):
        by = ", ".join(map(str, filter(None, [claim.first_voucher, voucher])))
        claim.first_voucher = claim.first_voucher or voucher
        _grant(claim, by)
        return True
    _require_absent(claim.person)
    claim.first_voucher = voucher
    claim.save()
    notices.withdraw(user=voucher, path=claim.path)
    call_vouchers(claim)
    news.publish(news.UserChanged(claim.person_id))
    return False


@transaction.atomic
def confirm_as_owner(token: str, owner: User) -> None:
    access.require_last_resort(owner)
    _grant(_locked(Claim.objects.waiting(), token), by=str(owner))


@transaction.atomic
def refuse(token: str, voucher: User) -> None:
    claim = _locked(Claim.objects.waiting(), token)
    access.require_may_answer(voucher, claim)
    notices.delete_requests(Claim.objects.filter(pk=claim.pk))


@transaction.atomic
def undo(token: str, user: User) -> Place:
    """The old device takes the place back, however often it has moved on since."""
    claim = _locked(Claim.objects.undoable(), token)
    access.require_may_undo(user, claim)
    holdings.take_back(claim)
    told = [*_concerned(claim, user), claim.newcomer_id or user.pk]
    notices.tell_each(told, Notice.Kind.TAKEN_BACK, subject=str(user))
    return claim.place


def offer_undo(claim: Claim, by: str = "") -> None:
    notices.withdraw(user=claim.person_id, path=claim.path)
    notices.tell(
        claim.person_id, Notice.Kind.PLACE_MOVED, claim.path, subject=places.name_of(claim.place), by=by
    )


def _locked(claims: ClaimQuerySet, token: str) -> Claim:
    """It is read again once both people's tables are locked, since another answer may have come first."""
    if found := claims.filter(token=token).first():
        lock_tables_of(*filter(None, [found.person, found.newcomer]))
    if not (claim := claims.select_for_update(of=["self"]).filter(token=token).first()):
        raise Conflict("answered", _("That request has been answered already, or has expired."))
    return claim


def _require_absent(person: User) -> None:
    if person.is_here:
        message = _("Their old device is still on the site. Close it there, wait a minute and try again.")
        raise Conflict("still_here", message)


def _grant(claim: Claim, by: str) -> None:
    person, place, name = claim.person, claim.place, _name(claim)
    if not places.belongs(person, place):
        raise Conflict("not_member", _("That person no longer has a place here."))
    _require_absent(person)
    notices.delete_requests(
        person.claims.filter(places.about_any_part_of(place), confirmed_at=None).exclude(pk=claim.pk)
    )
    notices.withdraw(path=claim.path)
    newcomer = claim.newcomer or guest_like(person)
    claim.seats.set(person.seats.filter(places.within(place, lobby="game"), place=None))
    if member := person.group_memberships.filter(group=claim.group_id or 0).first():
        claim.was_organiser, claim.joined_at = member.is_organiser, member.joined_at
    holdings.hand_over(place, person, newcomer)
    claim.newcomer, claim.confirmed_at = newcomer, timezone.now()
    claim.save()
    offer_undo(claim, by)
    notices.tell_each(_concerned(claim, newcomer), Notice.Kind.VOUCHED_FOR, claim.path, subject=name, by=by)


def _concerned(claim: Claim, holder: User) -> list[int]:
    """Everyone else there. In an event, that is the organiser and those who have played the holder."""
    others = [one for one in places.people_in(claim.place) if one.user != holder]
    if claim.tournament:
        games = holder.seats.filter(game__lobby__tournament=claim.tournament).values("game")
        met = set(Seat.objects.filter(game__in=games).values_list("user", flat=True))
        others = [one for one in others if one.leads or one.user.pk in met]
    return [one.user.pk for one in others]


def _name(claim: Claim) -> str:
    return next((one.name for one in places.people_in(claim.place) if one.user == claim.person), "")
