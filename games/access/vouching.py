"""Who may be vouched for on a new device, and by whom. A place comes with its hands, so this guards cards."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import places
from games.errors import Forbidden
from games.models import Claim, Game, Lobby, Seat, Tournament
from games.models.place import Place
from games.places import Person

from . import is_owner


def takes_claims(place: Place) -> bool:
    """Not a public table, where nobody knows anyone. A group's or event's tables go with that place."""
    if not isinstance(place, Lobby):
        return True
    if place.public or place.group_id or place.tournament_id:
        return False
    return Lobby.objects.unfinished().filter(pk=place.pk).exclude(game__kind__in=Game.ALONE).exists()


def require_claimable(person: User, place: Place) -> None:
    if not person.is_guest:
        raise Forbidden("has_account", _("That person has an account, and can log in."))
    if not (takes_claims(place) and places.belongs(person, place)):
        raise Forbidden("not_member", _("That person no longer has a place here."))


def vouchers_for(claim: Claim) -> list[Person]:
    """Those whose word counts.

    Anyone with the link can join under a made-up name. So once the person has played, a voucher must be
    someone they could know: dealt into a game with them, or a member since before they were last seen
    and before their unfinished games began.
    Nobody counts who has been vouched for since then, or one false claim could support the next.
    """
    person, place = claim.person, claim.place
    people = {one.user.pk: one for one in places.people_in(place)}
    if not (claimed := people.pop(person.pk, None)):
        return []
    games, known_by = _games_of(claim), max(person.last_seen, claimed.joined_at)
    dealt_with = set(Seat.objects.filter(game__in=games, joined_at=None).values_list("user", flat=True))
    later = Claim.objects.filter(places.about_any_part_of(place), confirmed_at__gt=known_by)
    left_out = {claim.first_voucher_id, claim.newcomer_id, *later.values_list("newcomer", flat=True)}

    unfinished = Game.objects.filter(pk__in=games, ended_at=None).values_list("started_at", flat=True)
    joined_by = min([known_by, *unfinished])

    def counts(one: Person) -> bool:
        if not isinstance(place, Tournament):
            return not dealt_with or one.user.pk in dealt_with or one.joined_at <= joined_by
        # Entrants may be strangers. In a public event they can only second the organiser.
        may_help = claim.first_voucher_id or not place.public
        return one.leads or bool(may_help and (not dealt_with or one.user.pk in dealt_with))

    return [
        one for pk, one in people.items() if pk not in left_out and not one.user.is_banned and counts(one)
    ]


def needs_a_second(voucher: User, claim: Claim) -> bool:
    """Someone in an unfinished game with that person could gain by seeing their hand."""
    return not claim.first_voucher_id and voucher.seats.filter(game__in=_games_of(claim), place=None).exists()


def require_has_seen_no_hand(user: User, game: Game) -> None:
    """Someone who vouched alone for one of its players could have done so to read that hand."""
    players = game.seats.values("user")
    if Claim.objects.filter(first_voucher=user, newcomer__in=players, confirmed_at__gt=game.started_at):
        raise Forbidden(
            "vouched", _("You vouched for one of its players, so you must wait for the next game.")
        )


def require_may_answer(user: User, claim: Claim) -> None:
    """They must also have been asked, which a member is only when no leader answers."""
    was_asked = user.notices.filter(path=claim.path).exists()
    if not (was_asked and any(one.user == user for one in vouchers_for(claim))):
        raise Forbidden("not_voucher", _("You cannot answer for that person."))


def require_may_undo(user: User, claim: Claim) -> None:
    if user != claim.person:
        raise Forbidden("not_yours", _("Only the device that had that place can take it back."))


def require_last_resort(user: User) -> None:
    if not is_owner(user):
        raise Forbidden("not_owner", _("Only the site’s owner can do that."))


def _games_of(claim: Claim) -> QuerySet[Seat, dict[str, int]]:
    in_place: Q = places.within(claim.place, lobby="game")
    return claim.person.seats.filter(in_place).values("game")  # type: ignore[return-value]
