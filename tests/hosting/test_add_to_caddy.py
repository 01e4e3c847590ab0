"""deploy/add-to-caddy, judged by what Caddy reads from the result. No server is started."""

import subprocess

import pytest

from tests.conftest import require
from tests.support.servers import ROOT

BLOG = 'blog.example.org {\n\trespond "a $blog \\n"\n}\n'


def add(host, caddyfile):
    require("caddy")
    return subprocess.run([ROOT / "deploy" / "add-to-caddy", host, caddyfile], capture_output=True, text=True)


@pytest.mark.parametrize("options", ["", "# Mine\n{\n\temail me@example.org\n}\n"], ids=["plain", "options"])
def test_the_host_s_other_sites_are_kept_and_a_second_run_replaces_the_first(options, tmp_path):
    (caddyfile := tmp_path / "Caddyfile").write_text(options + BLOG)
    assert [add(host, caddyfile).returncode for host in ("typo.example.org", "cards.example.org")] == [0, 0]

    assert BLOG in caddyfile.read_text()
    read = subprocess.check_output([require("caddy"), "adapt", "--config", caddyfile], text=True)
    for part in ('"blog.example.org"', '"cards.example.org"', '"127.0.0.1:8002"', '"request\\u003euri"'):
        assert part in read
    assert ("typo" in read, "me@example.org" in read) == (False, bool(options))


def test_a_caddyfile_that_cannot_take_the_site_is_left_as_it_was(tmp_path):
    (caddyfile := tmp_path / "Caddyfile").write_text(BLOG)
    result = add("blog.example.org", caddyfile)
    assert (result.returncode, "is unchanged" in result.stderr) == (1, True)
    assert (list(tmp_path.iterdir()), caddyfile.read_text()) == ([caddyfile], BLOG)
