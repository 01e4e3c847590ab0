import asyncio
import os
import re
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest

from games.api import schemas
from games.engine import read_record, replay
from tests.conftest import require
from tests.support.running_programs import api_client, example_playing, new_program, stream_of
from tests.support.servers import ROOT, Site, wait_until
from tests.support.visitor import Visitor

LIMITS = {"ACCOUNT_RATE_LIMITS": False}  # those on streams and tables stay


@pytest.fixture(scope="module")
def site():
    with Site(settings={"CATCH_GRACE": 0.5, **LIMITS}) as site:
        yield site
        assert site.errors() == []


async def test_the_example_plays_a_whole_game_across_a_restart(site):
    _owner, token = await new_program(site)
    with example_playing(
        site, token, "--against", "normal,expert", "--games", "1", "--first-round", "8"
    ) as bot:
        latest = "SELECT move_count, ended_at FROM games_game WHERE move_count > 5"
        wait_until(lambda: site.sql(latest), "some moves")
        with site.down():
            assert site.sql(latest)[0][1] is None
        output = bot.communicate(timeout=120)[0]
    assert (bot.returncode, output.count("is online")) == (0, 2), output
    place, slug = re.search(r"finished in place (\d) at (\S+)\.", output).groups()
    record = await Visitor(site.url).get(f"/api/v1/games/{slug}")
    winner = record.json()["players"][replay(read_record(record.content)).winner]
    assert winner.endswith(" / Deep 8") == (place == "1")
    assert not any("by" in move for move in record.json()["moves"])


async def test_a_host_adds_the_example_and_plays_it(site):
    owner, token = await new_program(site)
    path = await owner.open_lobby(visibility="private", size=3, length=1)
    with example_playing(site, token, "--games", "1") as bot:
        own = (
            "SELECT id FROM games_program WHERE id = (SELECT max(id) FROM games_program) AND seen_at NOT NULL"
        )
        [(program,)] = wait_until(lambda: site.sql(own), "the bot")
        await owner.post(f"{path}bots/programmed/", program=program)
        await owner.post(f"{path}start/", fill_to=3)
        await (await owner.socket(path)).play_to_the_end()
        assert "finished in place" in bot.communicate(timeout=60)[0]


async def test_a_stream_tells_of_the_lobby_and_the_deal_and_ends_with_its_token(site):
    owner, token = await new_program(site)
    async with api_client(site, token) as api, stream_of(api) as next_line:
        assert (await next_line())["tables"] == []
        opened = (await api.post("tables", json={"against": ["easy", "open"]})).json()
        assert await next_line() == opened
        await owner.post(f"{opened['url']}join/")
        assert len((await next_line())["players"]) == 3
        await owner.post(f"{opened['url']}start/")
        dealt = schemas.Table.model_validate(await next_line(status="playing"))
        async with stream_of(api) as again:
            assert (await again())["tables"] == [dealt.id]
            assert (await again())["view"]["hand"] == list(dealt.view.hand)
        await api.post(f"tables/{dealt.id}/leave")
        assert (await next_line(status="gone"))["view"] is None
        [(program,)] = site.sql("SELECT max(id) FROM games_program")
        await owner.post("/accounts/bots/", new_token=program)
        assert (await next_line())["code"] == "unauthorized"
        assert await next_line() is None


async def test_a_lobby_in_which_a_host_has_left_it_waiting_holds_nothing_up(site):
    owner, token = await new_program(site)
    path = await owner.open_lobby(visibility="private")
    async with api_client(site, token) as api:
        [(code,)] = site.sql("SELECT code FROM games_lobby WHERE slug = %s", path.split("/")[2])
        waiting = (await api.post("tables/join", json={"code": code})).json()
        with example_playing(
            site, token, "--against", "normal,normal", "--games", "2", "--first-round", "1"
        ) as bot:
            assert bot.communicate(timeout=60)[0].count("finished in place") == 2
        assert (await api.get(f"tables/{waiting['id']}")).json()["code"] == "not_seated"


async def test_a_stream_says_when_a_catch_becomes_legal(site):
    owner, token = await new_program(site)
    async with api_client(site, token) as api, stream_of(api) as next_line:
        path = (await api.post("tables", json={"against": ["easy", "open"]})).json()["url"]
        await owner.post(f"{path}join/")
        await owner.post(f"{path}start/")
        seat = [one["bot"] for one in (await next_line(status="playing"))["players"]].index("")
        arranged = {"hands": ["6C 9H" if one == seat else "KH KS QS" for one in range(3)], "turn": seat}
        await owner.http.post(f"{site.url}/arrange/{path.split('/')[2]}/", json=arranged)
        await (await owner.socket(path)).send(
            do="play", cards="6C", token=(await api.get(f"tables/{path.split('/')[2]}")).json()["position"]
        )
        while (line := await next_line())["view"]["catchable"] != [seat]:
            pass
        assert line["view"]["hand_sizes"][seat] == 1


async def test_a_fourth_stream_waits_until_one_is_closed(site):
    _owner, token = await new_program(site)
    async with api_client(site, token) as api, AsyncExitStack() as streams:
        for _stream in range(3):
            await (await streams.enter_async_context(stream_of(api)))()
        refused = await api.get("stream")
        assert (refused.json()["code"], refused.headers["Retry-After"]) == ("too_many_streams", "5")
        await streams.aclose()
        async with asyncio.timeout(30):
            while (await api.send(api.build_request("GET", "stream"), stream=True)).status_code != 200:
                pass


async def test_a_bot_that_breaks_a_rule_is_shown_the_position_and_the_rule(site, tmp_path):
    _owner, token = await new_program(site)
    (tmp_path / "rash.py").write_text(
        "from games.engine import Action\nplay = lambda view: Action(0, 'announce')"
    )
    with example_playing(site, token, "--against", "easy,easy", bot=f"{tmp_path}/rash:play") as bot:
        output = bot.communicate(timeout=60)[0]
    assert ("hand = (" in output, "with one card left" in output, bot.returncode) == (True, True, 1)


async def test_the_game_in_the_docs_needs_only_curl(site):
    require("curl")
    _owner, token = await new_program(site)
    [script] = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)
    environment = os.environ | {"SITE": site.url, "BOT_TOKEN": token, "NO_PROXY": "127.0.0.1"}
    output = await asyncio.to_thread(
        subprocess.check_output, ["bash", "-ec", script], env=environment, timeout=120
    )
    assert replay(read_record(output)).winner is not None


async def test_schemathesis_finds_no_answer_that_the_schema_does_not_allow(site, tmp_path):
    _owner, token = await new_program(site)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/openapi.json"]
    command += [
        "--header",
        f"Authorization: Bearer {token}",
        "--exclude-path",
        "/api/v1/stream",
        "--seed",
        "8",
    ]
    command += ["--checks", f"{checks},ignored_auth", "--phases", "examples,fuzzing", "--max-examples", "15"]
    environment = os.environ | {"NO_PROXY": "127.0.0.1"}
    result = await asyncio.to_thread(
        subprocess.run, command, cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (result.returncode, "Tested: 8" in result.stdout) == (0, True), result.stdout + result.stderr
