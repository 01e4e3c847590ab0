"""A person's tries at daily deals. See ``games/people/holdings.py``."""

from accounts.models import User
from games.models import DailyTry, Game
from games.models.place import Place
from games.play import commit


def keep_one_try_a_day(old: User, new: User, place: Place | None) -> None:
    """In a merge, of two tries at one deal the old user's becomes practice, unless only it was on the day."""
    if place:
        return
    own = {one.deal_id: one for one in DailyTry.objects.filter(game__seats__user=new)}
    for tried in DailyTry.objects.filter(game__seats__user=old, deal__in=list(own)):
        other = own[tried.deal_id]
        spare = other if tried.on_the_day and not other.on_the_day else tried
        Game.objects.filter(pk=spare.game_id).update(kind=Game.Kind.PRACTICE)
        commit.change(spare.game_id, lambda table, _now: table._replace(kind=Game.Kind.PRACTICE))
        spare.delete()
