import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bootstrap.virtualenv import Virtualenv


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    return Virtualenv(tmp_path_factory.mktemp("venv"))


def test_a_step_runs_again_only_when_its_inputs_change(venv):
    runs = []
    for inputs in ("a", "a", "b"):
        venv.once("changing", inputs, lambda inputs=inputs: runs.append(inputs))
    assert runs == ["a", "b"]


def test_an_interrupted_step_is_not_taken_for_done(venv):
    def interrupted():
        raise KeyboardInterrupt

    venv.once("upgrade", "old", lambda: None)
    with pytest.raises(KeyboardInterrupt):
        venv.once("upgrade", "new", interrupted)
    assert not venv.has("upgrade", "new")
    assert not venv.has("upgrade", "old")


def test_a_half_installed_package_is_not_taken_for_installed(venv):
    venv.once("first", "", lambda: None)
    packages = next(venv.folder.glob("lib/python*/site-packages"))
    (packages / "half-1.0.dist-info").mkdir()
    venv.once("retry", "", lambda: None)
    assert not (packages / "half-1.0.dist-info").exists()
    assert list(packages.glob("pip-*.dist-info"))


def test_simultaneous_runs_do_a_step_once(venv):
    together, runs = threading.Barrier(4), []

    def run(number):
        together.wait()
        venv.once("shared", "", lambda: runs.append(number))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    assert len(runs) == 1


def test_an_environment_whose_python_was_removed_is_repaired(venv):
    venv.once("before", "", lambda: None)
    for link in venv.folder.glob("bin/python*"):
        link.unlink()
        link.symlink_to(venv.folder / "gone")
    runs = []
    venv.once("before", "", lambda: runs.append("again"))
    assert runs == ["again"]
    assert venv.python.exists()
