import pytest

from tests.hosting.stored import PLAYERS, STORED_SITES, ask, finish_game, log_in, table_paths, unpack
from tests.support.servers import Site, wait_until


@pytest.mark.parametrize("dump", STORED_SITES, ids=lambda dump: dump.stem)
async def test_an_earlier_release_s_site_migrates_opens_and_plays_on(dump, tmp_path):
    database = unpack(tmp_path / "crazy8.sqlite3", dump)
    [running], [finished, *_] = table_paths(database, "playing"), table_paths(database, "won")
    with Site(tmp_path, CRAZY8_RATE_LIMITS="off") as site:
        wait_until(lambda: list(tmp_path.glob("backups/daily-*")), "the daily backup")
        people = [await log_in(site.url, name) for name in PLAYERS]
        for page in ("log/", "review/"):
            assert "Demo Alice" in (await people[0].get(finished + page)).text
        moderator = await log_in(site.url, "Maude")
        assert "Demo David" in (await moderator.get("/admin/games/report/")).text
        links = "SELECT '/groups/' || id || '/' || invite || '/' FROM games_playergroup"
        for (link,) in ask(database, f"{links} UNION SELECT '/events/' || slug || '/' FROM games_tournament"):
            await moderator.post(link)  # which joins a group
            assert "Demo Alice" in (await moderator.get(link)).text

        await finish_game(people, running)

        (tmp_path / "record.json").write_bytes((await people[0].get(f"{running}record.json")).content)
    assert "Final standings" in site.manage("replay", tmp_path / "record.json").stdout
    assert ask(database, "SELECT DISTINCT status FROM games_game") == [("won",)]
