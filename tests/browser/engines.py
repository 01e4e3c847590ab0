"""WebKit and Firefox as Debian packages them, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over Marionette, its own framing of them.
"""

import json
import os
import socket
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.conftest import require
from tests.support.servers import PATIENCE, Server


class DriverError(Exception):
    pass


def _click(x, y):
    steps = [
        {"type": "pointerMove", "duration": 0, "x": x, "y": y},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerUp", "button": 0},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class Program(Server):
    """A browser, its driver or its screen, with a home folder of its own."""

    def environment(self, **more):
        ours = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        return {**ours, "HOME": str(self.folder), **more}


class Screen(Program):
    """An X display that nobody sees. Xvfb picks a free number, and writes it once it is ready."""

    def start(self):
        self.launch([require("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x900x24"])

    def is_ready(self):
        self.display = next((f":{line}" for line in self.log.splitlines() if line.isdecimal()), None)
        return self.display


class WebKit(Program):
    def __init__(self, screen):
        super().__init__()
        self.display = screen.display

    def start(self):
        environment = self.environment(DISPLAY=self.display, WEBKIT_DISABLE_COMPOSITING_MODE="1")
        self.launch([require("WebKitWebDriver"), f"--port={self.port}"], env=environment)

    @contextmanager
    def session(self):
        program = require("MiniBrowser", *map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        wanted = {"webkitgtk:browserOptions": {"binary": program, "args": ["--automation"]}}
        self.address = f"http://127.0.0.1:{self.port}/session"
        self.address += "/" + self._send("", capabilities={"alwaysMatch": wanted})["sessionId"]
        try:
            yield self
        finally:
            httpx.delete(self.address, timeout=PATIENCE, trust_env=False)

    def _send(self, path, **body):
        response = httpx.post(self.address + path, json=body, timeout=PATIENCE, trust_env=False)
        if response.is_error:
            raise DriverError(response.text)
        return response.json()["value"]

    def visit(self, url):
        self._send("/url", url=url)

    def evaluate(self, script, *arguments):
        return self._send("/execute/sync", script=script, args=arguments)

    def click_at(self, x, y):
        self._send("/actions", actions=_click(x, y))


class Firefox(Program):
    def start(self):
        (self.folder / "user.js").write_text(f'user_pref("marionette.port", {self.port});')
        options = ["--headless", "--marionette", "--no-remote", "--profile", self.folder]
        # The variable makes Firefox refuse to contact anything but this machine.
        environment = self.environment(MOZ_DISABLE_NONLOCAL_CONNECTIONS="1")
        self.launch([require("firefox-esr", "firefox"), *options], env=environment)

    def is_ready(self):
        return "Listening on port" in self.log

    @contextmanager
    def session(self):
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as connection:
            self.stream = connection.makefile("rwb")
            self._receive()  # its greeting
            self._send("NewSession")
            yield self

    def _send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _kind, _number, error, result = self._receive()
        if error:
            raise DriverError(error)
        return result.get("value")

    def _receive(self):
        """A message is its length, a colon, and that many bytes of JSON."""
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))

    def visit(self, url):
        self._send("Navigate", url=url)

    def evaluate(self, script, *arguments):
        return self._send("ExecuteScript", script=script, args=arguments)

    def click_at(self, x, y):
        self._send("PerformActions", actions=_click(x, y))


@contextmanager
def webkit():
    with Screen() as screen, WebKit(screen) as driver, driver.session() as browser:
        yield browser


@contextmanager
def firefox():
    with Firefox() as driver, driver.session() as browser:
        yield browser


class Chromium:
    """A Playwright page, behind the same three methods."""

    def __init__(self, page):
        self.page = page

    def visit(self, url):
        self.page.goto(url)

    def evaluate(self, script, *arguments):
        return self.page.evaluate(f"(values) => (function () {{ {script} }})(...values)", list(arguments))

    def click_at(self, x, y):
        self.page.mouse.click(x, y)
