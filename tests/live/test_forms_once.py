"""Forms sent twice to a real server, as a double tap sends them."""

import asyncio
import re
import secrets
from html import unescape
from urllib.parse import urlencode

import httpx
import pytest

from tests.support.crowd import newcomer
from tests.support.visitor import LOBBY, PASSWORD, Visitor


class Form:
    """A form as one loaded page holds it. Sending it leaves the browser's cookies as they were."""

    def __init__(self, visitor, action, fields):
        self.visitor, self.action, self.fields = visitor, action, fields

    @classmethod
    async def on(cls, visitor, page, action=None, **fields):
        html = (await visitor.get(page)).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', html)[1]
        return cls(visitor, unescape(action or page), {"csrfmiddlewaretoken": token, **fields})

    async def send(self):
        async with httpx.AsyncClient(cookies=self.visitor.cookies, trust_env=False, timeout=60) as client:
            return await client.post(self.visitor.url + self.action, data=self.fields)

    async def send_and_hang_up(self):
        body, cookies = urlencode(self.fields), "; ".join(map("=".join, self.visitor.cookies.items()))
        host = self.visitor.url.removeprefix("http://")
        _reader, writer = await asyncio.open_connection(*host.split(":"))
        head = (
            f"POST {self.action} HTTP/1.1\r\nHost: {host}\r\nCookie: {cookies}\r\nContent-Length: {len(body)}"
        )
        writer.write(f"{head}\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode())
        await writer.drain()
        writer.close()

    async def double_tap(self, how):
        """Returns the answer that the browser follows, whose cookies it then has."""
        if how == "together":
            _first, answer = await asyncio.gather(self.send(), self.send())
        else:
            first = await (self.send_and_hang_up() if how == "cancelled" else self.send())
            if how == "answered":
                self.visitor.http.cookies.update(first.cookies)
            answer = await self.send()
        self.visitor.http.cookies.update(answer.cookies)
        assert answer.status_code == 302, answer.text
        return answer


@pytest.fixture(params=["together", "cancelled", "answer lost", "answered"])
def how(request):
    return request.param


def count(site, table):
    return site.sql(f"SELECT count(*) FROM {table}")[0][0]


def new_name():
    return f"Denise {secrets.randbelow(10**9)}"


async def test_take_a_seat(site, how):
    path, guest, name = await (await newcomer(site)).open_lobby(), Visitor(site.url), new_name()
    users = count(site, "accounts_user")
    await (await Form.on(guest, path, f"{path}join/", name=name)).double_tap(how)
    assert count(site, "accounts_user") == users + 1
    assert 'id="leave"' in (await guest.get(path)).text


@pytest.mark.parametrize("action", ["/play/quick/", "/play/bots/", "/play/new/"])
async def test_each_way_to_a_table_makes_one_guest_and_one_table(site, how, action):
    site.sql("UPDATE games_lobby SET status = 'closed' WHERE status = 'open'")
    guest, before = Visitor(site.url), [count(site, table) for table in ("accounts_user", "games_lobby")]
    answer = await (await Form.on(guest, "/", action, name=new_name(), **LOBBY)).double_tap(how)
    assert [count(site, table) - 1 for table in ("accounts_user", "games_lobby")] == before
    assert re.search('id="(start|hand)"', (await guest.get(answer.headers["location"])).text)


async def test_sign_up(site, how):
    visitor, name = Visitor(site.url), new_name()
    await (await Form.on(visitor, "/accounts/signup/", username=name, password1=PASSWORD)).double_tap(how)
    assert name in (await visitor.get("/accounts/")).text


async def test_a_report(site, how):
    reporter, accused, before = await newcomer(site), await newcomer(site), count(site, "games_report")
    await (
        await Form.on(reporter, f"/players/{accused.name}/report/", about="name", reason="Rude")
    ).double_tap(how)
    assert count(site, "games_report") == before + 1


async def test_another_browser_gets_nobodys_answer(site):
    form = await Form.on(Visitor(site.url), "/", "/play/bots/")
    await form.send()
    form.visitor = (await Form.on(Visitor(site.url), "/")).visitor
    answer = await form.send()
    assert (answer.status_code, "sessionid" in answer.cookies) == (403, False)


async def test_a_form_is_meant_again_once_something_else_was_done(site):
    host = await newcomer(site)
    form = await Form.on(host, "/play/new/", **LOBBY)
    first = (await form.send()).headers["location"]
    await host.post(f"{first}leave/", htmx=True)
    assert (await form.send()).headers["location"] != first


async def test_a_form_with_errors_is_not_remembered(site):
    form = await Form.on(Visitor(site.url), "/accounts/signup/", username=new_name(), password1="short")
    assert [(await form.send()).status_code for _try in range(2)] == [200, 200]


async def test_a_lost_answer_then_back_makes_no_second_guest(site):
    path, guest, name = await (await newcomer(site)).open_lobby(), Visitor(site.url), new_name()
    users = count(site, "accounts_user")
    await (await Form.on(guest, path, f"{path}join/", name=name)).send()
    await (await Form.on(guest, path, f"{path}join/", name=name)).double_tap("answer lost")
    assert count(site, "accounts_user") == users + 1
    assert 'id="leave"' in (await guest.get(path)).text

    await guest.post("/accounts/logout/")
    await guest.post("/play/bots/")
    assert count(site, "accounts_user") == users + 2
