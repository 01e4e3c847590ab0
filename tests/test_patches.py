"""Each test fails if a library changes what one of crazy8site/patches.py relies on.

Those for Channels are in live/test_channels_behaviour.py.
"""

import socket
import subprocess
import sys

import pytest
from allauth.core.context import request_context
from django.contrib.auth import login
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.utils import DatabaseErrorWrapper, OperationalError, ProgrammingError
from django.http import HttpResponse
from twisted.internet import tcp
from twisted.internet.testing import MemoryReactor, StringTransport
from twisted.web.http import HTTPChannel

from crazy8site import patches

WITH_DAPHNE = """
import time
from crazy8site.hosting.daphne_server import LeanSocket, Server, reactor
from twisted.web.http import HTTPChannel
from crazy8site import patches

class Ours(HTTPChannel):
    pass

def look():
    patches.use_protocols(server, Ours, LeanSocket)
    made = server.http_factory.buildProtocol(None)
    timer = reactor.callLater(0, server.stop)
    print(isinstance(getattr(made, "_channel", made), Ours), abs(timer.getTime() - time.monotonic()) < 60)

patches.use_monotonic_timers(reactor)
server = Server(None, endpoints=["tcp:port=0:interface=127.0.0.1"], ready_callable=look)
server.run()
"""


def test_daphne_takes_our_connection_and_our_clock():
    """In a process of its own, since importing Daphne installs a reactor."""
    result = subprocess.run([sys.executable, "-c", WITH_DAPHNE], capture_output=True, text=True, timeout=60)
    assert result.stdout.split() == ["True", "True"], result.stderr


def test_twisted_shows_whether_a_body_is_still_arriving():
    channel = HTTPChannel()
    channel.makeConnection(StringTransport())
    channel.allContentReceived = lambda: None
    assert not patches.is_reading_a_body(channel)
    channel.dataReceived(b"POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\nab")
    assert patches.is_reading_a_body(channel)


@pytest.mark.django_db
def test_django_runs_our_work_when_it_closes_a_response(monkeypatch):
    monkeypatch.setattr("django.core.signals.request_finished.send", lambda sender: done.append("finished"))
    response, done = HttpResponse(), []
    patches.run_after_sending(response, lambda: done.append("work"))
    assert done == []
    response.close()
    assert done == ["work", "finished"]


@pytest.mark.django_db
def test_django_passes_database_errors_through_our_wrapper(monkeypatch):
    seen = []

    class Watching(DatabaseErrorWrapper):
        def __exit__(self, kind, *details):
            seen.append(kind)
            return super().__exit__(kind, *details)

    monkeypatch.setattr(connection, "wrap_database_errors", connection.wrap_database_errors)
    patches.wrap_database_errors(connection, Watching)
    with pytest.raises((OperationalError, ProgrammingError)), connection.cursor() as cursor:
        cursor.execute("SELECT nothing FROM nowhere")
    assert any(seen)


def test_the_csrf_secret_that_django_will_send_survives_a_login(rf, ana):
    request = rf.post("/")
    request.session, request.COOKIES["csrftoken"] = SessionStore(), "a" * 32
    login(request, ana, "django.contrib.auth.backends.ModelBackend")
    assert (request.META["CSRF_COOKIE"], request.META["CSRF_COOKIE_NEEDS_UPDATE"]) == ("a" * 32, True)


def test_allauth_counts_takes_back_and_forgets_attempts(rf, settings):
    settings.ACCOUNT_RATE_LIMITS = {"guess": "1/m/key"}
    request = rf.post("/")
    take_back = patches.count_attempt(request, "guess", "ana")
    assert patches.count_attempt(request, "guess", "ana") is None
    take_back()
    assert patches.count_attempt(request, "guess", "ana")
    patches.forget_attempts(request, "guess", "ana")
    assert patches.count_attempt(request, "guess", "ana")


def test_allauth_mails_only_the_accounts_that_it_is_given(rf, ana, monkeypatch):
    sent = []
    monkeypatch.setattr(
        "accounts.adapter.AccountAdapter.send_password_reset_mail",
        lambda _adapter, user, email, context: sent.append(
            (user, email, "/key/" in context["password_reset_url"])
        ),
    )
    with request_context(request := rf.post("/")):
        patches.mail_reset_links(request, "family@example.org", [ana])
    assert sent == [(ana, "family@example.org", True)]


def test_a_frame_that_the_system_takes_only_in_part_is_finished_later_and_in_order():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        transport = tcp.Connection(ours, None, MemoryReactor())
        transport.connected, frames = True, [bytes([n]) * 300_000 for n in range(3)]
        for frame in frames:
            patches.write_at_once(transport, frame)
        received = theirs.recv(1 << 20)
        assert 0 < len(received) < len(frames[0])
        while len(received) < 900_000:
            transport.doWrite()
            received += theirs.recv(1 << 20)
    assert received == b"".join(frames)
