import signal

import httpx

from tests.support.servers import Site, wait_until


def wait_for_answer(site, status, text):
    def answers():
        response = httpx.get(f"{site.url}/healthz", trust_env=False, timeout=30)
        return (response.status_code, response.text) == (status, text)

    wait_until(answers, f"/healthz to say {text!r}")


def test_a_plain_probe_of_a_public_site_names_the_part_that_is_away(postgresql, redis):
    with Site(
        CRAZY8_URL="https://cards.example.org", DATABASE_URL=postgresql.url, REDIS_URL=redis.url
    ) as site:
        wait_for_answer(site, 200, "ok\n")

        redis.stop()
        wait_for_answer(site, 503, "failing: channel layer\n")
        redis.start()
        wait_for_answer(site, 200, "ok\n")

        postgresql.stop()
        wait_for_answer(site, 503, "failing: database, ticker\n")
        postgresql.start()
        wait_for_answer(site, 200, "ok\n")

        site.stop(signal.SIGTERM)
        assert site.process.returncode == 0
