"""The environment of a staging site, which shares nothing but its models with the real one."""

from collections.abc import Mapping
from pathlib import Path

from chat.hosted.mock_replies import MODEL
from parley.config import read_config
from parley.environment import Environment, SettingError, absolute
from parley.paths import default_data_dir

KEY = "sk-staging-0123456789abcdef"
"""It opens nothing. It looks like a real key so that the site guards it like one."""

# Named one by one, so that a setting added later cannot reach production from here by default.
INHERITED = (
    "PARLEY_ALLOWED_HOSTS",
    "PARLEY_CHAT_TIMEOUT",
    "PARLEY_CURRENCY",
    "PARLEY_HOSTED_TIMEOUT",
    "PARLEY_LOCAL_",
    "PARLEY_MODEL_DIR",
    "PARLEY_THREADS",
    "PARLEY_TIME_ZONE",
    "PARLEY_WORKERS",
)


def staging_environment(
    real: Mapping[str, str], *, data_dir: str | None, public_url: str | None, mock_url: str
) -> dict[str, str]:
    staging = {
        name: value
        for name, value in real.items()
        if name.startswith(INHERITED) or not name.startswith(("PARLEY_", "DATABASE_URL"))
    }
    staging |= {
        "DJANGO_SETTINGS_MODULE": "parley.staging.settings",
        "PARLEY_ENV_FILE": "off",
        "PARLEY_DATA_DIR": str(_store(real, data_dir)),
        "PARLEY_HOSTED_URL": mock_url,
        "PARLEY_HOSTED_KEY": KEY,
        "PARLEY_HOSTED_MODEL": f"{MODEL}:free",
        "PARLEY_CHAT_RATE": "0",
        "PARLEY_API_RATE": "0",
    }
    if public_url:
        staging |= {"PARLEY_PUBLIC_URL": public_url, "PARLEY_TRUSTED_PROXIES": "1"}
    read_config(staging)
    return staging


def _store(real: Mapping[str, str], chosen: str | None) -> Path:
    live = Environment(real).folder("PARLEY_DATA_DIR", default_data_dir())
    store = absolute(chosen or f"{live}-staging")
    if store.resolve() == live.resolve():
        raise SettingError(f"{store} is the real store: give --data-dir another folder.")
    return store
