"""The real settings in a throw-away folder, untouched by the developer's own environment."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

from parley.config import load_env_file

gc.disable()  # Until conftest.py has seen the tests collected.

KEPT = {"PARLEY_MODEL_DIR", "PARLEY_BROWSER", "PARLEY_E2E_URL", "PARLEY_TEST_DATABASE_URL"}

# Of .env, only where the models and the browser are is wanted.
_before = set(os.environ)
load_env_file()
for _name in set(os.environ) - KEPT:
    if _name not in _before or _name.startswith("PARLEY_") or _name == "DATABASE_URL":
        del os.environ[_name]

_folder = tempfile.mkdtemp(prefix="parley-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(PARLEY_DATA_DIR=_folder, PARLEY_ENV_FILE="off", PARLEY_LOCAL_MODEL="off")
os.environ.update(DATABASE_URL=os.environ.get("PARLEY_TEST_DATABASE_URL", ""))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("GOMP_SPINCOUNT", "3000")  # As in the model process.
# Otherwise each of the hundreds of processes that tests start would compile Parley anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

from parley.settings import *  # noqa: E402, F403
from parley.settings import DATABASES  # noqa: E402

# Processes that tests start have stores of their own.
if not os.environ.pop("DATABASE_URL"):
    # A file rather than memory, so that threads race as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client would list all the static files.
WHITENOISE_AUTOREFRESH = True
