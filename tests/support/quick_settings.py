"""The real site with its waits shortened. TEST_SETTINGS, a JSON object, overrides any setting."""

import json
import os

from crazy8site.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
SERVESTATIC_USE_STATIC_ROOT = False
BOT_PAUSES = dict.fromkeys(("slow", "normal", "fast", "instant"), 0.0)
TIME_TO_SEE = 0
ROOT_URLCONF = "tests.support.quick_urls"
vars().update(json.loads(os.environ.get("TEST_SETTINGS", "{}")))
