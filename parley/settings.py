"""Django's settings, from the checked values in parley.config."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import django_stubs_ext

from parley import data_dir, paths
from parley.config import load_config
from parley.environment import SettingError

# Lets ModelAdmin[Listing] and the like be written at run time.
django_stubs_ext.monkeypatch()

_config = load_config()
data_dir.create(_config.data_dir)

# Left to themselves, these two libraries report their use to their makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

PARLEY_DATA_DIR = _config.data_dir
PARLEY_MODEL_DIR = _config.model_dir
PARLEY_PUBLIC_URL = _config.public_url
PARLEY_TRUSTED_PROXIES = _config.trusted_proxies
PARLEY_THREADS = _config.threads
PARLEY_CURRENCY = _config.currency
PARLEY_API_RATE = _config.api_rate
PARLEY_CHAT_RATE = _config.chat_rate
PARLEY_CHAT_TIMEOUT = _config.chat_timeout
PARLEY_CHAT_LOG_DAYS = _config.chat_log_days
PARLEY_METRICS_TOKEN = _config.metrics_token
PARLEY_HOSTED_URL = _config.hosted_url
PARLEY_HOSTED_KEY = _config.hosted_key
PARLEY_HOSTED_MODEL = _config.hosted_model
PARLEY_HOSTED_TIMEOUT = _config.hosted_timeout
PARLEY_HOSTED_BUDGET = _config.hosted_budget
PARLEY_HOSTED_SHARE = _config.hosted_share
PARLEY_LOCAL_MODEL = _config.local_model
PARLEY_LOCAL_ADAPTER = _config.local_adapter
PARLEY_LOCAL_QUANT = _config.local_quant
PARLEY_LOCAL_THREADS = _config.local_threads
PARLEY_LOCAL_HINTS = _config.local_hints
PARLEY_LOCAL_LISTINGS = _config.local_listings
PARLEY_LOCAL_URL = _config.local_url
PARLEY_LOCAL_KEY = _config.local_key

DEBUG = False
SECRET_KEY = _config.secret_key or data_dir.secret_key(PARLEY_DATA_DIR)
ROOT_URLCONF = "parley.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = _config.time_zone
USE_I18N = False

INSTALLED_APPS = [
    "parley",
    "chat",
    "chat.hosted",
    "chat.monitor",
    "chat.pile",
    "market",
    "market.accounts",
    "market.api",
    "market.branding",
    "market.contact",
    "market.content",
    "market.importing",
    "market.inbox",
    "market.listings",
    "market.membership",
    "market.moderation",
    "market.notices",
    "market.privacy",
    "market.rates",
    "market.trade",
    "market.watching",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "chat.monitor.probes.answer_probes",
    "parley.proxy.see_through_proxies",
    "django.middleware.security.SecurityMiddleware",
    "parley.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "parley.middleware.note_traffic",
    "parley.middleware.check_host",
    "parley.middleware.limit_request_size",
    "parley.middleware.keep_pages_private",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "parley.members_only.MembersOnlyMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "market.look.context_processors.page",
            ],
        },
    },
]

# Storage

DATABASES: dict[str, Any]
if _config.database_url:
    try:
        _database = dj_database_url.parse(
            _config.database_url, conn_max_age=600, conn_health_checks=True
        )
    except ValueError:
        raise SettingError(
            "DATABASE_URL must look like postgres://user:password@host:5432/name."
        ) from None
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    DATABASES = {"default": _database}
else:
    DATABASES = {
        "default": {
            "ENGINE": "parley.sqlite",
            "NAME": PARLEY_DATA_DIR / data_dir.DATABASE,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
                # A deferred transaction that later writes fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
            },
        }
    }

# In the database, so that allauth's rate limits hold across workers and machines.
CACHES = {
    "default": {
        "BACKEND": "parley.cache.DatabaseCache",
        "LOCATION": "parley_cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

STORAGES = {
    "default": {"BACKEND": "parley.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = PARLEY_DATA_DIR / data_dir.PHOTOS
MEDIA_URL = "/photos/"
STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.ASSETS / "static"]
# Served from where they lie, so there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

# Requests

# Room for a listing's ten photos at their largest.
PARLEY_MAX_REQUEST_BYTES = 208 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 20

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_config.allowed_hosts]
CSRF_TRUSTED_ORIGINS = [PARLEY_PUBLIC_URL] if PARLEY_PUBLIC_URL else []
if _public_host := urlsplit(PARLEY_PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_public_host}]" if ":" in _public_host else _public_host)

_https = PARLEY_PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
# Without a proxy to tell the scheme, every request would look like plain HTTP.
SECURE_SSL_REDIRECT = _https and PARLEY_TRUSTED_PROXIES > 0
SECURE_SSL_HOST = urlsplit(PARLEY_PUBLIC_URL).netloc or None
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _config.hsts == "preload"
SECURE_HSTS_SECONDS = (365 if SECURE_HSTS_PRELOAD else 30) * 24 * 3600 if _https else 0
# These two urge HTTPS on every subdomain for good, which only the domain's owner can promise.
SILENCED_SYSTEM_CHECKS = [] if SECURE_HSTS_PRELOAD else ["security.W005", "security.W021"]
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PARLEY_TRUSTED_PROXIES else None
SESSION_ENGINE = "market.accounts.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600

# Accounts

AUTHENTICATION_BACKENDS = [
    "django.contrib.auth.backends.ModelBackend",
    "allauth.account.auth_backends.AuthenticationBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if _https else "http"
ACCOUNT_ADAPTER = "market.accounts.adapter.AccountAdapter"
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "signup": "20/m/ip",
    "reset_password": "20/m/ip,5/h/key",
    "change_password": "5/m/user",
}

DEFAULT_FROM_EMAIL = _config.email_from
EMAIL_BACKEND = "market.notices.backend.OutboxBackend"
_mail = urlsplit(_config.email_url)
EMAIL_HOST = _mail.hostname or ""
EMAIL_PORT = _mail.port or {"smtps": 465, "smtp+tls": 587}.get(_mail.scheme, 25)
EMAIL_HOST_USER = unquote(_mail.username or "")
EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
EMAIL_USE_SSL = _mail.scheme == "smtps"
EMAIL_USE_TLS = _mail.scheme == "smtp+tls"
EMAIL_TIMEOUT = 10

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        **{name: {"level": "INFO"} for name in ("parley", "chat", "market")},
    },
}
