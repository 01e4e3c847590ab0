"""The real site with its waits shortened. TEST_SETTINGS, a JSON object, overrides any setting."""

import atexit
import gc
import json
import os

from crazy8site.settings import *  # noqa: F403

# Looking for garbage among modules, as they load and again at exit, takes a quarter of a short command.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
SERVESTATIC_USE_STATIC_ROOT = False
BOT_PAUSES = dict.fromkeys(("slow", "normal", "fast", "instant"), 0.0)
TIME_TO_SEE = 0
TIME_TO_READ = {"alone": 0, "in company": 0}
ROOT_URLCONF = "tests.support.quick_urls"
vars().update(json.loads(os.environ.get("TEST_SETTINGS", "{}")))
