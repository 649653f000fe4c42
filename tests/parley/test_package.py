"""Parley as pip installs it: in a new environment, with whatever versions the index has today."""

import subprocess
import sys
import venv
from importlib.metadata import distributions
from pathlib import Path

import pytest

from bootstrap.main import Setup
from parley import __version__
from tests.parley.shopper import Shopper
from tests.parley.sites import SHARING_THE_CORES

pytestmark = pytest.mark.package

ROOT = Path(__file__).parents[2]
PACKAGES = ("parley", "chat", "market")
ASSETS = ("templates", "static")
UV = Path(sys.executable).with_name("uv")
"""Only CI's environment has it."""


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def install(folder, *arguments):
    venv.create(folder, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--quiet", "--python", folder / "bin/python")
    run(*pip, "install", "--no-compile", *arguments)
    return folder


def installed(environment):
    (packages,) = environment.glob("lib/python*/site-packages")
    (parley,) = distributions(name="parley", path=[str(packages)])
    return parley


def contents(environment):
    files = installed(environment).files
    return {str(file): file.hash.value for file in files if file.parts[0] in PACKAGES}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it would be committed now."""
    folder = tmp_path_factory.mktemp("repository")
    run("git", "init", "--quiet", folder)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    git = ("git", f"--git-dir={folder}/.git", f"--work-tree={ROOT}", *author)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=All", cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    """The wheel is built from the sdist, so that must be whole too."""
    folder = tmp_path_factory.mktemp("from a wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    build = (sys.executable, "-m", "pip", "--quiet", "wheel", "--no-deps", "--no-build-isolation")
    run(*build, "--no-cache-dir", "--wheel-dir", folder, *folder.glob("*.tar.gz"))
    compiled = ("--find-links", Setup().engine.build().parent, "--only-binary", "llama-cpp-python")
    arguments = (*compiled, *folder.glob("*.whl"))
    if UV.exists():
        # It links the dependencies from its cache, in a tenth of the time in which pip unpacks
        # them. pip still installs the wheel, and whatever else it finds lacking.
        venv.create(folder / "environment", symlinks=True)
        uv = (UV, "--quiet", "pip")
        own = ("--python", folder / "environment")
        subprocess.run([*uv, "install", *own, "--link-mode", "symlink", *arguments])
        run(*uv, "uninstall", *own, "parley")
    return install(folder / "environment", *arguments)


def test_the_wheel_holds_the_source_and_the_assets_and_nothing_else(from_wheel, repository):
    def committed(folders):
        return run("git", "ls-files", "-z", *folders, cwd=repository).split("\0")[:-1]

    expected = {*committed(PACKAGES), *(f"parley/{name}" for name in committed(ASSETS))}
    others = {file.parts[0] for file in installed(from_wheel).files} - {*PACKAGES, ".."}
    assert set(contents(from_wheel)) == expected
    assert others == {f"parley-{__version__}.dist-info"}


def test_the_wheel_has_its_readme_licences_and_version(from_wheel):
    metadata = installed(from_wheel).metadata
    assert metadata["Description"].startswith("# Parley")
    assert metadata.get_all("License-File") == ["LICENSE", "static/fonts/OFL.txt"]
    assert run(from_wheel / "bin/parley", "--version") == f"Parley {metadata['Version']}\n"


def test_installing_from_git_gives_the_same_as_the_wheel(from_wheel, repository, tmp_path):
    from_git = install(tmp_path, "--no-deps", f"git+{repository.as_uri()}")
    assert contents(from_git) == contents(from_wheel)
    assert installed(from_git).requires == installed(from_wheel).requires
    assert run(from_git / "bin/parley", "--version") == f"Parley {__version__}\n"


def test_it_serves_the_demo_and_answers_with_the_local_model(
    from_wheel, new_site, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    defaults = {"PARLEY_DATA_DIR": "", "XDG_DATA_HOME": str(tmp_path)}
    site = new_site(defaults | SHARING_THE_CORES, demo=True)
    site.command, site.templates = [from_wheel / "bin/parley"], None
    site.start()

    assert str(from_wheel) in site.child("web").cmdline()[0]
    assert (tmp_path / "parley/parley.sqlite3").is_file()
    seller = Shopper(site.url)
    assert seller.photos(seller.sell("Zoetrope"))
    assert "Zoetrope" in seller.get("/").text
    assert seller.get("/static/site.css").content == (ROOT / "static/site.css").read_bytes()

    site.wait_until_warm()
    reply = site.say("bikes under $150")
    assert reply["tier"] == "local"
    assert [(each["type"], each["max_price"]) for each in reply["actions"]] == [
        ("search", "150.00")
    ]
    assert "city-bike" in [card["sku"] for card in reply["cards"]]
    assert "Traceback" not in site.log()
