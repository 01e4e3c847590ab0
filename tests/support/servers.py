"""Real Daphne, Redis and PostgreSQL processes on free loopback ports."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import psycopg

from .kept import ROOT, kept_folder

DATABASE_FILE = "crazy8.sqlite3"
QUICK_SETTINGS = "tests.support.quick_settings"
SCHEMA_SOURCES = ("*/migrations/*.py", "games/moderation/rights.py")
STATIC_SOURCES = (
    "*/static/**/*",
    "templates/**/*",
    "games/*/templates/**/*",
    "crazy8site/hosting/*.py",
    "crazy8site/settings.py",
)
PATIENCE = 60
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
HEADLESS_CHROMIUM = "chromium-headless-shell"  # opens a page in a third of the time, having no window to draw
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]


class MissingProgram(Exception):
    pass


def find_program(*names):
    debian_postgresql = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search_path = os.pathsep.join([*debian_postgresql, os.environ.get("PATH", "")])
    for name in names:
        if found := shutil.which(name, path=search_path):
            return found
    raise MissingProgram(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return result


class Server:
    """A child process that can be stopped and started again on the same port and folder."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder=None):
        self.port = free_port()
        self.own_folder = None if folder else tempfile.mkdtemp(prefix="crazy8-")
        self.folder = Path(folder or self.own_folder)
        self.log_path = self.folder / f"{type(self).__name__}-{self.port}.log"
        self.process = None
        self.last_seen_down = 0.0  # the latest start came after this moment

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_error):
        self.stop()
        if self.own_folder:
            shutil.rmtree(self.own_folder, ignore_errors=True)

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def launch(self, command, **options):
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
            )

        def ready():
            if self.process.poll() is not None:
                raise RuntimeError(f"{command[0]} stopped:\n{self.log}")
            asked_at = time.time()
            if not (is_ready := self.is_ready()):
                self.last_seen_down = asked_at
            return is_ready

        wait_until(ready, command[0])

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.last_seen_down = time.time()
            self.process.send_signal(signal.SIGCONT)

    @contextmanager
    def down(self, how=signal.SIGKILL):
        self.stop(how)
        self.last_seen_down = time.time()
        try:
            yield
        finally:
            self.start()

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how or self.stop_signal)
            try:
                self.process.wait(20)
            except subprocess.TimeoutExpired:
                self.process.kill()
                raise


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", "--dir", str(self.folder)]
        self.launch([find_program("redis-server"), *options])


class PostgreSQL(Server):
    stop_signal = signal.SIGINT  # does not wait for its clients

    @property
    def url(self):
        return f"postgresql://crazy8@127.0.0.1:{self.port}/postgres"

    def start(self):
        initdb, postgres, data = find_program("initdb"), find_program("postgres"), self.folder / "data"
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        if not data.exists():
            command = [
                initdb,
                "-D",
                data,
                "-U",
                "crazy8",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync",
            ]
            subprocess.run(command, check=True, capture_output=True, **options)
        self.launch([postgres, "-D", data, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""], **options)

    def is_ready(self):
        try:
            psycopg.connect(self.url, connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True


@cache
def migrated_sqlite():
    """An empty site's database file, to be copied."""

    def migrate(folder):
        Site(folder).manage("migrate", check=True)

    return kept_folder("sqlite", SCHEMA_SOURCES, migrate) / DATABASE_FILE


@cache
def _migrated_postgresql():
    def migrate_and_dump(folder):
        with PostgreSQL() as server:
            Site(folder, DATABASE_URL=server.url).manage("migrate", check=True)
            command = [find_program("pg_dump"), "--no-owner", "--file", folder / "dump.sql", server.url]
            subprocess.run(command, check=True)

    return kept_folder("postgresql", SCHEMA_SOURCES, migrate_and_dump) / "dump.sql"


def give_tables_to(postgresql_url):
    """Load an empty site's tables, unless the database has some already."""
    with psycopg.connect(postgresql_url) as database:
        if database.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount:
            return
    options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set", "ON_ERROR_STOP=1"]
    command = [find_program("psql"), *options, "--file", _migrated_postgresql(), postgresql_url]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@cache
def _collected_static_files():
    def collect(folder):
        Site(folder, quick=False).run(
            "from crazy8site.hosting.static_files import collect_if_changed; collect_if_changed()"
        )

    return kept_folder("static", STATIC_SOURCES, collect) / "static"


class Site(Server):
    """``manage.py serve``. Capitals are environment variables; ``settings`` overrides Django's settings.

    Two sites given one folder share their secret key. ``quick=False`` runs the settings that ship.
    Migrating and collecting static files take most of a first start, so a site that is given no folder
    begins with a copy of both. One that is given a folder finds only what the test put there.
    ``prelude`` is Python that the server runs once Django is set up, to change what is not a setting.
    """

    def __init__(self, folder=None, quick=True, settings=None, prelude="", **environment):
        super().__init__(folder)
        self.prelude = prelude
        self.quick, self.needs_copies = quick, not folder
        ours = ("CRAZY8_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "DJANGO_SETTINGS_MODULE": QUICK_SETTINGS if quick else "crazy8site.settings",
            "TEST_SETTINGS": json.dumps(settings or {}),
            "CRAZY8_DATA_DIR": str(self.folder),
            **environment,
        }

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        self.launches = self.log.count("is running at") + 1 if self.log_path.exists() else 1
        if self.needs_copies:
            self.take_copies()
        command = self.command("serve", "--port", str(self.port))
        if self.prelude:
            serve = f"django.core.management.execute_from_command_line({command[1:]!r})"
            setup = f"import sys; sys.path[0] = {str(ROOT)!r}; import django.core.management; django.setup()"
            command = [sys.executable, "-c", "\n".join([setup, self.prelude, serve])]
        self.launch(command, env=self.environment)

    def take_copies(self):
        self.needs_copies = False
        if url := self.environment.get("DATABASE_URL"):
            give_tables_to(url)
        elif not (self.folder / DATABASE_FILE).exists():
            shutil.copy(migrated_sqlite(), self.folder)
        if not self.quick:
            shutil.copytree(_collected_static_files(), self.folder / "static")

    def is_ready(self):
        return self.log.count("is running at") >= self.launches and super().is_ready()

    def command(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def manage(self, *arguments, **options):
        return subprocess.run(
            self.command(*arguments),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )

    def errors(self):
        """What it has logged as an error, but for the channel layer's complaint when Redis goes away."""
        entries = re.split(r"^(?=\d{4}-\d\d-\d\d )", self.log, flags=re.MULTILINE)
        return [entry for entry in entries if re.match(r"\S+ \S+ (ERROR|CRITICAL) (?!channels_redis)", entry)]

    def sql(self, statement, *values):
        """Commit one statement, with ``%s`` for each value, and return its rows. Far quicker than ``run``."""
        if url := self.environment.get("DATABASE_URL"):
            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(self.folder / "crazy8.sqlite3", PATIENCE, isolation_level=None)
            statement = statement.replace("%s", "?")
        with closing(database):
            cursor = database.execute(statement, values)
            return cursor.fetchall() if cursor.description else []

    def run(self, code):
        """Run Python against this site's database, with every model imported, and return what it prints."""
        result = self.manage("shell", "-v", "0", "-c", code)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()
