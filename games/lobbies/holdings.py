"""A person's places in open lobbies, and their hosting. See ``games/people/holdings.py``."""

from accounts.models import User
from games.models import Lobby
from games.models.place import Place
from games.places import within

from .editing import editing


def move_places(old: User, new: User, place: Place | None) -> None:
    Lobby.objects.filter(within(place, lobby="pk"), host=old).update(host=new)
    for member in old.memberships.filter(within(place, lobby="lobby")).order_by("lobby"):
        with editing(member.lobby_id) as lobby:
            if lobby.members.filter(user=new).exists():
                member.delete()
            else:
                lobby.members.filter(pk=member.pk).update(user=new)
