"""The environment variables read here are public, and listed in docs/hosting.md. The rest is internal."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from django.utils.functional import lazy
from environ import Env

from accounts.addresses import own_hosts

from .hosting import environment as env
from .hosting.secret_key import kept_secret_key
from .page_version import PACKAGE_DIR, TEMPLATE_DIRS, page_version

# What the host chooses

LANGUAGES = [("en", "English"), ("fr", "Français")]
_data_home = Path(env.text("XDG_DATA_HOME", "~/.local/share"))
DATA_DIR = Path(env.text("CRAZY8_DATA_DIR", str(_data_home / "crazy8"))).expanduser().resolve()
DEBUG = env.switch("CRAZY8_DEBUG", False)
GUESTS_ALLOWED = env.switch("CRAZY8_GUESTS", True)
SIGNUP_BY_INVITATION = env.choice("CRAZY8_SIGNUP", ("open", "invite"), "open") == "invite"
RATE_LIMITED = env.switch("CRAZY8_RATE_LIMITS", True)
CONTACT = env.text("CRAZY8_CONTACT")
LANGUAGE_CODE = env.choice("CRAZY8_LANGUAGE", dict(LANGUAGES), "en")
TIME_ZONE = env.text("CRAZY8_TIME_ZONE", "America/Toronto")
_site = env.url("CRAZY8_URL", ("https", "http"))
_https = bool(_site and _site.scheme == "https")
ALLAUTH_TRUSTED_PROXY_COUNT = int(env.choice("CRAZY8_PROXY_COUNT", tuple("0123"), "1" if _https else "0"))
_database = env.url("DATABASE_URL", ("postgres", "postgresql"))
_redis = env.url("REDIS_URL", ("redis", "rediss", "unix"))
_mail = env.url("EMAIL_URL", ("smtp", "smtp+tls", "smtp+ssl", "consolemail", "filemail"))
DEFAULT_FROM_EMAIL = env.text("CRAZY8_MAIL_FROM", f"crazy8@{_site.hostname if _site else 'localhost'}")
SECRET_KEY_FILE = DATA_DIR / "secret-key"
# Lazy, so that commands which sign nothing, such as replay, work where nothing can be written.
SECRET_KEY = env.text("CRAZY8_SECRET_KEY") or lazy(kept_secret_key, str)(SECRET_KEY_FILE)
env.refuse_unread("CRAZY8_")

try:
    ZoneInfo(TIME_ZONE)
except (ZoneInfoNotFoundError, ValueError, OSError):
    raise ImproperlyConfigured(f"CRAZY8_TIME_ZONE must be like America/Toronto, not {TIME_ZONE!r}.") from None
if _site and (not split_domain_port(_site.netloc)[0] or _site.path.strip("/") or _site.query):
    raise ImproperlyConfigured("CRAZY8_URL must be an ASCII host alone, like https://cards.example.org.")
if _database and not _database.path.strip("/"):
    raise ImproperlyConfigured("DATABASE_URL must name a database, like postgresql://user@localhost/crazy8.")
with suppress(OSError):  # `serve` explains a folder that cannot be written
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

# Address and transport

SITE_URL = ""
if _site:
    # As a browser writes it in its Origin header.
    SITE_URL = f"{_site.scheme}://{_site.netloc.lower()}".removesuffix(":443" if _https else ":80")
    ALLOWED_HOSTS = [split_domain_port(_site.netloc)[0]]
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
else:
    # A mailed link is built from the Host header, so with mail the header cannot be taken on trust.
    ALLOWED_HOSTS = own_hosts() if _mail else ["*"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These ask for includeSubDomains and preload, which would force HTTPS on the host's other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers ignore it over plain HTTP, with a console error
DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000
CSRF_FAILURE_VIEW = "crazy8site.hosting.error_pages.csrf_failure"

# Storage and broadcast

DATABASES: dict[str, dict[str, Any]]
if _database:
    DATABASES = {"default": {**Env.db_url_config(env.text("DATABASE_URL")), "CONN_HEALTH_CHECKS": True}}
    DATABASES["default"]["HOST"] = unquote(DATABASES["default"]["HOST"])  # it may be a socket's folder
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "prepare_threshold": 1_000_000,  # allows the one prepared statement of a move, which Django turns off
        # A database host that vanishes would otherwise hang the workers for a quarter of an hour.
        "tcp_user_timeout": 15_000,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        # Without reconnect_timeout the pool doubles its pauses, and can stay away as long again as an outage.
        "pool": {"min_size": 2, "max_size": 20, "timeout": 5, "reconnect_timeout": 4},
        **DATABASES["default"].get("OPTIONS", {}),
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "crazy8.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",  # a read that turns into a write would not wait for the lock
                "timeout": 10,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.text("REDIS_URL")
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
CACHES = {"default": {"BACKEND": "crazy8site.hosting.cache.SiteCache", "LOCATION": REDIS_URL}}
if _redis:
    # The other Redis layer drops idle sockets, and goes deaf when Redis is flushed.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_connect_timeout": 2}], "prefix": "crazy8"},
    }

MAIL_CONFIGURED = bool(_mail)
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
if _mail:
    vars().update(Env.email_url_config(env.text("EMAIL_URL")))

# Django

INSTALLED_APPS = [
    "crazy8site",
    "accounts",
    "games",
    "crazy8site.admin_site.SiteAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "servestatic",
]
MIDDLEWARE = [
    "crazy8site.hosting.proxy_checks.check_proxy_headers",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "crazy8site.middleware.content_security_policy",
    "crazy8site.middleware.keep_out_of_search_engines",
    "django_htmx.middleware.HtmxMiddleware",
    "crazy8site.middleware.reload_outdated_pages",
    "django.middleware.locale.LocaleMiddleware",
    "crazy8site.middleware.refuse_unreadable_requests",
    "crazy8site.forms_once.answer_repeats_alike",
    "crazy8site.middleware.leave_form_addresses",
    "accounts.sessions.KeptSessionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "accounts.shared_links.SharedLinkMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.guests.ReturningGuestMiddleware",
    "accounts.middleware.VisitMiddleware",
    "accounts.after_answer.AfterAnswerMiddleware",
    "games.views.middleware.RequestErrorMiddleware",
]
ROOT_URLCONF = "crazy8site.urls"
ASGI_APPLICATION = "crazy8site.asgi.application"
FORM_RENDERER = "crazy8site.forms.SiteFormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": TEMPLATE_DIRS,
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "accounts.context.site",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "games.templatetags.crazy8",
            ],
        },
    }
]
PAGE_VERSION = page_version()
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {"staticfiles": {"BACKEND": "crazy8site.hosting.static_files.HashedOnceCollected"}}
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False
SERVESTATIC_USE_STATIC_ROOT = STATIC_ROOT.parent.is_dir()
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "crazy8site.hosting.logs.DiscreetFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {
        "out": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "line"}
    },
    "root": {"handlers": ["out"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "crazy8site": {"level": "INFO"},
        "games": {"level": "INFO"},
    },
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_ENGINE = "crazy8site.hosting.sessions"
SESSION_COOKIE_AGE = 365 * 24 * 3600  # as long as a guest in a group is kept
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "add_email": "accounts.forms.AddEmailForm",
    "change_password": "accounts.forms.ChangePasswordForm",
    "login": "accounts.forms.LoginForm",
    "signup": "accounts.forms.SignupForm",
    "reset_password": "accounts.reset_requests.ResetRequestForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "email"]
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False  # a guest is logged in, and may still sign up or log in
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_UNIQUE_EMAIL = False  # a family may share an address, and sign-up reveals none
ACCOUNT_EMAIL_VERIFICATION = "optional" if _mail else "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Crazy 8] "
# Limits by address leave room for a class of 30 behind one router, typing mistakes included.
ACCOUNT_RATE_LIMITS = RATE_LIMITED and {
    "signup": "120/m/ip,600/h/ip",
    "login": "180/m/ip",
    "login_failed": "90/m/ip,8/5m/key",
    "account_login_failed": "8/5m/key",
    "confirm_email": None,  # allauth would skip the mail silently; the next two replace it
    "confirmation_sent": "1/3m/key",
    "confirmation_requested": "20/h/key",
    "guest": "300/m/ip,600/h/ip",  # a full event in one room shares an address
    "table_code": "300/m/ip,1200/h/ip",
    "new_lobby": "20/m/user",
    "new_group": "10/h/user",
    "group_request": "30/m/user",  # joining a group or an event, and asking to
    "claim": "30/m/ip",  # asking to be vouched for
    "claim_answer": "10/m/user",
    "display_code": "10/m/ip,40/h/ip",
    "table_request": "100/5s/user",
    "rename": "10/h/user",
    "report": "10/h/user",
    "download_data": "5/m/user",
    "subscribe": "20/m/user",
    "plan": "20/h/user",  # a game night, or a game with real cards
    "api_request": "50/s/key",  # for each program
    "api_table": "60/h/key",
    "api_public": "60/m/ip",
}

# The push services of Apple, Google, Mozilla and Microsoft. The site sends to no other address.
PUSH_SERVICES = (
    r"https://([a-z0-9-]+\.push\.apple\.com|fcm\.googleapis\.com|jmt17\.google\.com"
    r"|updates\.push\.services\.mozilla\.com|[a-z0-9-]+\.notify\.windows\.com)"
)

# The pace of a game, in seconds

BOT_PAUSES = {"slow": 1.5, "normal": 0.7, "fast": 0.25, "instant": 0.0}
TIME_TO_READ = {"alone": 600.0, "in company": 8.0}  # bots wait for a first game's lesson
CATCH_GRACE = 3.0
NUDGE_AFTER = 15.0
HAND_OVER_AFTER = 30.0
TIME_TO_SEE = 0.3  # a control that is newer than this takes no tap
AWAY_AFTER, AWAY_TOO_LONG_AFTER = 30.0, 300.0  # see accounts/presence.py
SEEN_AGAIN_WITHIN = 15.0  # someone with a page open is, so a push waits this long after they were last seen
QUICK_GAME_COUNTDOWN = 10.0
BREAK_BETWEEN_HEATS = 30.0
