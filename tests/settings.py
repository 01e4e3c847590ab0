"""For tests that run inside pytest's own process. Whatever site this shell is set up for is left alone."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("CRAZY8_")]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
    os.environ.pop(name, None)
os.environ["CRAZY8_DATA_DIR"] = tempfile.mkdtemp(prefix="crazy8-tests-")
atexit.register(shutil.rmtree, os.environ["CRAZY8_DATA_DIR"], ignore_errors=True)

from crazy8site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
