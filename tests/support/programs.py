"""Programs that use the API from inside pytest's own process."""

from django.test.client import ClientHandler
from django.utils import timezone

from crazy8site import api
from games.lobbies import programs as seating
from games.lobbies import start
from games.people import programs
from tests.support.cast import browser, open_lobby


def api_client(user=None, **options):
    """Its requests take the API's own way in."""
    client = browser(user, **options)
    client.handler = ClientHandler()
    client.handler._middleware_chain = api.respond
    return client


class Caller:
    def __init__(self, owner, name="Deep 8"):
        self.token = programs.create(owner, name)
        owner.programs.update(seen_at=timezone.now())
        self.program = owner.programs.get(name=name)

    @property
    def client(self):
        return api_client(headers={"Authorization": f"Bearer {self.token}"})

    def get(self, path):
        return self.client.get(f"/api/v1/{path}")

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def open(self, *against, **options):
        return self.post("tables", against=against, **options).json()

    def move(self, table, **move):
        return self.post(
            f"tables/{table['id']}/moves", position=table["position"], **(move or table["legal"][0])
        )


def game_with(caller, *people, **options):
    """The host adds the program, and built-in bots take any seat that is left of three."""
    lobby = open_lobby(*people, size=max(3, len(people) + 1), **options)
    seating.add(lobby.pk, people[0], caller.program.pk)
    return start.start(lobby.pk, people[0], fill_to=3)


def refusal(response):
    return response.status_code, response.json()["code"]
