"""The one settings file, read from the environment: docs/running.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url
import django_stubs_ext
from csp.constants import NONE, SELF
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from portal.local.home import Home

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments


def _number(name: str, default: int) -> int:
    if not (given := os.environ.get(name, "").strip() or str(default)).isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number.")
    return int(given)


_package = Path(__file__).resolve().parent
# A wheel has templates/ and static/ inside the package, and a checkout has them beside it.
ROOT = _package if (_package / "templates").is_dir() else _package.parent
HOME = Home.from_environment()

GRADUS_DEVICE = os.environ.get("GRADUS_DEVICE") or "auto"
GRADUS_TRANSCRIBER = os.environ.get("GRADUS_TRANSCRIBER") or "builtin"
GRADUS_CONTACT = os.environ.get("GRADUS_CONTACT", "")
GRADUS_TRUSTED_ORIGINS = os.environ.get("GRADUS_TRUSTED_ORIGINS", "").replace(",", " ").split()
GRADUS_CHECK_LINKS = os.environ.get("GRADUS_CHECK_LINKS", "").lower() not in ("0", "no", "false")
GRADUS_LIBRARY = os.environ.get("GRADUS_LIBRARY", "").strip()
GRADUS_LIBRARY_URL = (
    os.environ.get("GRADUS_LIBRARY_URL", "").rstrip("/") or "https://raw.githubusercontent.com"
)
_commercial = os.environ.get("GRADUS_COMMERCIAL", "").strip().lower()
GRADUS_COMMERCIAL = _commercial not in ("", "0", "no", "false", "off")
ZENODO_URL = os.environ.get("GRADUS_ZENODO_URL", "").rstrip("/") or "https://zenodo.org"
COMMONS_URL = "https://commons.wikimedia.org"
ARCHIVE_URL = "https://archive.org"
YOUTUBE_URL = "https://www.youtube.com"

GRADUS_VISITOR_DAYS = _number("GRADUS_VISITOR_DAYS", 30)
GRADUS_QUIET_SECONDS = _number("GRADUS_QUIET_SECONDS", 30)
GRADUS_RATE_LIMITS = {  # the most, in so many seconds
    "uploads": (60, 3600),
    "takes": (50, 86400),
    "links": (30, 3600),
    "lists": (30, 3600),
    "readings of a list": (300, 3600),
    "requests": (600, 60),
    "corrections": (100, 86400),
    "first corrections": (10, 86400),
    "votes": (200, 3600),
    "comments": (30, 3600),
    "reports": (20, 86400),
}

IS_PUBLIC = bool(os.environ.get("GRADUS_URL"))
GRADUS_URL = (
    os.environ.get("GRADUS_URL", "").rstrip("/")
    or f"http://127.0.0.1:{os.environ.get('PORT') or 8000}"
)
_address = urlsplit(GRADUS_URL)
if _address.scheme not in ("http", "https") or not _address.hostname or _address.path:
    raise ImproperlyConfigured("GRADUS_URL must look like https://gradus.example.org")
if IS_PUBLIC and len(os.environ.get("GRADUS_SECRET_KEY", "")) < 50:
    raise ImproperlyConfigured(
        "With GRADUS_URL, set GRADUS_SECRET_KEY to 50 or more random characters."
    )
SECRET_KEY = os.environ.get("GRADUS_SECRET_KEY") or HOME.secret_key()
ALLOWED_HOSTS = [_address.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [GRADUS_URL]
# Gradus does not speak TLS itself, so an https address means a proxy in front of it.
GRADUS_PROXIES = _number("GRADUS_PROXIES", int(_address.scheme == "https"))
if _address.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
_ARCHIVES = ("https://upload.wikimedia.org", ARCHIVE_URL, "https://*.archive.org")
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "media-src": [SELF, "blob:", *_ARCHIVES],
        "frame-src": ["https://www.youtube-nocookie.com"],
        "form-action": [SELF],
        **{name: [NONE] for name in ("base-uri", "object-src", "frame-ancestors")},
    }
}

INSTALLED_APPS = [
    "portal.admin_site.Config",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django.forms",
    "django_htmx",
    "ninja",  # so that the API's documentation needs no CDN
    "catalog",
    "portal",
]
MIDDLEWARE = [
    "portal.proxies.find_client_address",
    "portal.lessons.secrecy.keep_links_private",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.once.OnceOnly",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "portal.recordings.middleware.refuse_oversized_uploads",
    "portal.outages.ExplainRefusals",
]
CSRF_FAILURE_VIEW = "portal.outages.expired_form"
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "portal.boards.choice.my_board",
                "portal.accounts.ownership.acting_for",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                *(
                    f"portal.templatetags.{name}"
                    for name in (
                        "gradus",
                        "levels",
                        "curves",
                        "analyses",
                        "community",
                        "library",
                        "listening",
                        "paths",
                        "techniques",
                        "syllabuses",
                        "engraving",
                        "lessons",
                        "takes",
                        "students",
                    )
                ),
            ],
        },
    }
]

DATABASES = {"default": dj_database_url.parse(os.environ.get("DATABASE_URL") or HOME.database_url)}
DATABASES["default"]["ENGINE"] = "portal.database"
DATABASES["default"]["CONN_MAX_AGE"] = 600
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
# Compiling a query takes longer than any of ours runs, and the catalogue fits in memory.
DATABASES["default"].setdefault("OPTIONS", {})["options"] = "-c jit=off -c random_page_cost=1.1"
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 5,
    # A machine that has gone is noticed in half a minute, even in the middle of a query.
    **{"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3},
    "tcp_user_timeout": 30_000,
} | DATABASES["default"]["OPTIONS"]
CACHES = {
    "default": {  # where allauth counts attempts to sign in, so every process must share it
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "gradus_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": 60},
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "catalog.User"
AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "allauth.account.auth_backends.AuthenticationBackend",
]
ACCOUNT_ADAPTER = "portal.accounts.mail.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Gradus: "
LOGIN_URL, LOGIN_REDIRECT_URL = "account_login", "home"
ACCOUNT_CHANGE_EMAIL = True
FORM_RENDERER = "portal.forms.Renderer"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# Cookies do not tell ports apart, so another site on this machine could overwrite Django's names.
SESSION_COOKIE_NAME = "gradus_session"
CSRF_COOKIE_NAME = "gradus_csrf"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60  # a visitor's recordings hang on it

vars().update(dj_email_url.parse(os.environ.get("EMAIL_URL") or "console:"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("GRADUS_FROM_EMAIL") or "Gradus <gradus@localhost>"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME.media
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
if _bucket := os.environ.get("GRADUS_S3_BUCKET"):
    _keys = {
        name: os.environ.get(f"GRADUS_S3_{name.upper()}") for name in ("access_key", "secret_key")
    }
    if not all(_keys.values()):
        raise ImproperlyConfigured(
            "With GRADUS_S3_BUCKET, set GRADUS_S3_ACCESS_KEY and GRADUS_S3_SECRET_KEY."
        )
    from botocore.config import Config  # type: ignore[import-untyped]

    _client = Config(
        connect_timeout=5,
        read_timeout=15,
        retries={"mode": "standard", "total_max_attempts": 2},
        # Not every provider takes the checksums that boto3 adds unasked.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    STORAGES = global_settings.STORAGES | {
        "default": {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {
                "bucket_name": _bucket,
                "endpoint_url": os.environ.get("GRADUS_S3_URL") or None,
                "region_name": os.environ.get("GRADUS_S3_REGION") or "us-east-1",
                "max_memory_size": 10_000_000,
                "client_config": _client,
                **_keys,
            },
        }
    }

CELERY_BROKER_URL = os.environ.get("REDIS_URL") or HOME.redis_url
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 2,
    "socket_timeout": 3,  # longer than the second for which a worker asks Redis to wait
    "max_retries": 0,
    "queue_order_strategy": "priority",
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_TIME_LIMIT = 30 * 60
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_DISABLE_PREFETCH = True  # or bulk work, taken early, would go before an upload
CELERY_WORKER_POOL_START_METHOD = "spawn"  # CUDA does not survive a fork
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file that a crash could spoil
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "gradus.sweep",
        "schedule": GRADUS_QUIET_SECONDS / 3,
        "options": {"expires": GRADUS_QUIET_SECONDS / 3},
    },
    "keep house": {
        "task": "gradus.keep_house",
        "schedule": 600,
        "options": {"expires": 600, "queue": "bulk"},
    },
    "follow the library's index": {  # after a merge is undone, or a piece is deleted
        "task": "gradus.follow_index",
        "schedule": 600,
        "options": {"expires": 600, "queue": "bulk"},
    },
    "check links": {
        "task": "gradus.check_links",
        "schedule": 600,
        "options": {"expires": 600, "queue": "bulk"},
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
}
