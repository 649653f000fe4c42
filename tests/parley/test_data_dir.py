import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from parley import data_dir
from parley.environment import SettingError


def test_simultaneous_starts_share_one_private_key(tmp_path):
    together = threading.Barrier(8)

    def start(_):
        together.wait()
        return data_dir.secret_key(tmp_path)

    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(start, range(8)))
    assert len(key) >= 50
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


def test_an_emptied_key_is_not_silently_replaced(tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(SettingError, match="is empty"):
        data_dir.secret_key(tmp_path)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SettingError, match="Cannot create PARLEY_DATA_DIR"):
        data_dir.create(tmp_path / "file" / "data")
