import re

from tests.support.visitor import Visitor


async def tap(visitor, path, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', (await visitor.get("/")).text)[1]
    form = {"csrfmiddlewaretoken": token, **fields}
    return [
        await visitor.http.post(visitor.url + path, data=form, headers={"X-Follow": "1"}) for _tap in "12"
    ]


async def test_a_newcomers_first_tap_is_answered_with_their_table_and_their_session(site):
    visitor = Visitor(site.url)
    first, second = await tap(visitor, "/play/bots/", length=3)
    path = first.headers["X-Followed-To"]
    assert (first.status_code, 'id="hand"' in first.text, second.headers["X-Followed-To"]) == (
        200,
        True,
        path,
    )
    assert 'id="hand"' in (await visitor.get(path)).text


async def test_a_refused_form_is_answered_as_it_is(site):
    refused, _again = await tap(Visitor(site.url), "/join/", code="nothing")
    assert ("Nothing has that code" in refused.text, "X-Followed-To" in refused.headers) == (True, False)
