import asyncio
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from django.core.management import CommandError, call_command

from crazy8site.hosting import greeting
from tests.hosting.failures import refusal
from tests.hosting.stored import PLAYERS, finish_game, log_in, table_paths
from tests.support.servers import Site, free_port, give_tables_to
from tests.support.visitor import PASSWORD, Visitor


def start_together(sites, stack):
    for site in sites:
        stack.callback(site.stop)
    with ThreadPoolExecutor(len(sites)) as pool:
        list(pool.map(Site.start, sites))


async def test_the_printed_command_makes_an_admin_and_a_home_network_needs_no_setting(tmp_path):
    folder = tmp_path / "it's a folder"
    folder.mkdir()
    with Site(folder, quick=False) as site:
        assert f"Crazy 8 is running at {site.url}/\n" in site.log
        assert f"Data is kept in {folder}\n" in site.log
        command = re.search("To make an admin: (.*)", site.log)[1] + " --no-input --username Owner"
        another_terminal = {"HOME": str(tmp_path), "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        another_terminal["DJANGO_SUPERUSER_EMAIL"] = "owner@example.org"
        process = await asyncio.create_subprocess_shell(command, cwd="/", env=another_terminal)
        assert await process.wait() == 0
        owner = await log_in(site.url, "Owner")
        assert (await owner.get("/admin/")).status_code == 200
        assert site.manage("resetlink", "Owner").stdout.startswith(f"{site.url}/accounts/")

        host = f"192.168.1.20:{site.port}"
        headers = {"Host": host, "Origin": f"http://{host}"}
        phone = Visitor(site.url)
        await phone.get("/accounts/signup/", headers=headers)
        form = {"username": "Ana", "password1": PASSWORD, "csrfmiddlewaretoken": phone.cookies["csrftoken"]}
        assert (await phone.http.post(f"{site.url}/accounts/signup/", data=form, headers=headers)).is_redirect
        path = await phone.open_lobby(visibility="private")
        assert f"http://{host}{path}" in (await phone.get(path, headers=headers)).text


@pytest.mark.parametrize(
    ("host", "site_url", "expected"),
    [
        ("0.0.0.0", "", ["http://127.0.0.1:8000/", "http://192.168.1.20:8000/"]),
        ("0.0.0.0", "https://cards.example.org", ["http://127.0.0.1:8000/", "https://cards.example.org/"]),
        ("127.0.0.1", "", ["http://127.0.0.1:8000/"]),
        ("::1", "", ["http://[::1]:8000/"]),
    ],
)
def test_it_names_the_addresses_to_open(host, site_url, expected, settings, monkeypatch):
    settings.SITE_URL = site_url
    monkeypatch.setattr("accounts.addresses.network_addresses", lambda: ["192.168.1.20"])
    assert re.findall(r"https?://\S+", "\n".join(greeting.greeting(host, 8000))) == expected


def test_a_taken_port_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CommandError, match=f"Port {port} is already in use"):
            call_command("serve", port=port)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"host": "not..a..name"}, "not an address of this machine"), ({"port": 70000}, "between 0 and 65535")],
)
def test_a_bad_address_is_refused(options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("serve", **options)


def test_an_unwritable_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()  # permissions would not stop root
    site = Site(tmp_path / "file" / "data")
    assert f"Cannot write to {site.folder}" in refusal(site.manage("serve", "--port", 0))


def test_an_unreachable_database_gets_one_line_without_its_password(tmp_path):
    address = f"127.0.0.1:{free_port()}/crazy8"
    line = refusal(
        Site(tmp_path, DATABASE_URL=f"postgresql://me:hunter2@{address}").manage("serve", "--port", 0)
    )
    assert f"Cannot use the database postgresql://{address}" in line
    assert "refused" in line
    assert "hunter2" not in line


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_second_process_without_redis_is_refused_but_a_killed_one_blocks_nothing(
    database, stored_site, tmp_path, request
):
    first, second = stored_site, Site(stored_site.folder)
    if database == "postgresql":
        url = request.getfixturevalue("postgresql").url
        give_tables_to(url)
        first, second = Site(stored_site.folder, DATABASE_URL=url), Site(tmp_path, DATABASE_URL=url)
    with first:
        assert "give every process the same REDIS_URL" in refusal(second.manage("serve", "--port", 0))
        first.stop(signal.SIGKILL)
        first.start()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_processes_that_start_together_on_an_empty_site_all_serve_it(database, redis, tmp_path, request):
    shared = {"REDIS_URL": redis.url}
    if database == "postgresql":
        shared["DATABASE_URL"] = request.getfixturevalue("postgresql").url
    sites = [Site(tmp_path, quick=False, **shared) for _ in range(2)]
    with ExitStack() as stack:
        start_together(sites, stack)
        sheets = set()
        for site in sites:
            with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as client:
                sheets.add(sheet := re.search(r'href="(/static/css/bundle-[^"]+)"', client.get("/").text)[1])
                assert client.get(sheet).status_code == 200
        assert len(sheets) == 1


async def test_sigterm_stops_it_cleanly_and_the_game_goes_on(stored_site):
    [path] = table_paths(stored_site.folder / "crazy8.sqlite3", "playing")
    with stored_site as site:
        people = [await log_in(site.url, name) for name in PLAYERS]
        hands = [(await person.socket(path)).hand for person in people]
        greeted = site.log

        site.stop(signal.SIGTERM)

        assert (site.process.returncode, site.log) == (0, greeted)
        site.start()
        assert [(await person.socket(path)).hand for person in people] == hands
        await finish_game(people, path)
