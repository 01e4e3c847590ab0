"""For tests that run inside pytest's own process. Whatever site this shell is set up for is left alone."""

import atexit
import gc
import os
import shutil
import tempfile

gc.set_threshold(50_000)  # as a server does

for name in [name for name in os.environ if name.startswith("CRAZY8_")]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
    os.environ.pop(name, None)
os.environ["CRAZY8_DATA_DIR"] = tempfile.mkdtemp(prefix="crazy8-tests-")
atexit.register(shutil.rmtree, os.environ["CRAZY8_DATA_DIR"], ignore_errors=True)

_database = os.environ.get("TEST_DATABASE", "sqlite")
if _database == "postgresql":
    # tests/support/databases.py starts the server, and fills in its address.
    os.environ["DATABASE_URL"] = "postgresql://crazy8@not-started.invalid/postgres"
elif _database != "sqlite":
    raise SystemExit(f"TEST_DATABASE must be sqlite or postgresql, not {_database!r}.")

from crazy8site.settings import *  # noqa: E402, F403
from crazy8site.settings import DATA_DIR, DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)  # or the commands that tests run would inherit it
if _database == "sqlite":
    # Django's default is in memory, where a second writer fails at once instead of waiting its turn.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
TIME_TO_READ = {"alone": 0, "in company": 0}
