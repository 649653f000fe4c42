"""pyproject.toml names what the code imports, and the requirements files pin just what it needs."""

import ast
import sys
import tomllib
from importlib import metadata
from itertools import accumulate
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from bootstrap.virtualenv import read_requirements

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DEPENDENCIES = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
TOOLS = [Requirement(line) for line in PYPROJECT["dependency-groups"]["dev"]]
SHIPPED = ("parley", "chat", "market")
UNSHIPPED = ("tests", "e2e", "bench", "bootstrap")
# The pins are the same on every machine, so they are checked as for one kind.
PLATFORM = {
    "python_version": "3.11",
    "python_full_version": "3.11.7",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
}


def pins(file):
    return dict(pin.split("==") for pin in read_requirements(ROOT / file))


def names(requirements):
    return {canonicalize_name(each.name) for each in requirements}


def with_all_they_need(requirements):
    found, waiting = set(), list(requirements)
    while waiting:
        if (requirement := waiting.pop()) in found:
            continue
        found.add(requirement)
        environments = [PLATFORM | {"extra": extra} for extra in ("", *requirement.extras)]
        for needed in map(Requirement, metadata.requires(requirement.name) or ()):
            if not needed.marker or any(map(needed.marker.evaluate, environments)):
                waiting.append(needed)
    return names(found)


def imports(statements):
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages_of(modules):
    ours = {*SHIPPED, *UNSHIPPED, "training"}
    tops = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - ours
    owners = metadata.packages_distributions()
    return {canonicalize_name(owners.get(top, [top])[0]) for top in tops}


def imported_by(folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return packages_of(name for path in paths for name in imports(ast.walk(parsed(path))))


def parsed(path):
    return ast.parse(path.read_bytes())


def loaded_with(folder):
    """Follows the project's own imports, but not those inside a function."""
    modules, waiting = set(), list((ROOT / folder).rglob("*.py"))
    while waiting:
        for name in imports(parsed(waiting.pop()).body):
            for module in set(accumulate(name.split("."), "{}/{}".format)) - modules:
                modules.add(module)
                files = (ROOT / f"{module}.py", ROOT / module / "__init__.py")
                waiting += filter(Path.exists, files)
    return packages_of(module for module in modules if "/" not in module)


def test_every_import_is_declared():
    assert imported_by(SHIPPED) <= names(DEPENDENCIES)
    assert imported_by(UNSHIPPED) <= names(DEPENDENCIES + TOOLS)


def test_what_is_needed_is_pinned_and_nothing_else():
    for_running = with_all_they_need(DEPENDENCIES)
    assert set(pins("requirements.txt")) == for_running
    assert set(pins("requirements-dev.txt")) == with_all_they_need(TOOLS) - for_running


def test_training_pins_all_that_it_loads_at_the_versions_that_the_site_uses():
    training, site = pins("training/requirements.txt"), pins("requirements.txt")
    assert set(training) == loaded_with("training")
    assert {name for name in training if training[name] != site.get(name)} == {"torch"}


def test_the_package_accepts_the_tested_releases_and_no_older_series():
    tested = pins("requirements.txt")
    for dependency in DEPENDENCIES:
        version = Version(tested[dependency.name])
        (floor,) = (each.version for each in dependency.specifier if each.operator in (">=", "=="))
        assert version in dependency.specifier
        assert Version(floor).release[:2] == version.release[:2], dependency


def test_every_pin_installs_on_the_oldest_python_that_parley_accepts():
    oldest = PYPROJECT["project"]["requires-python"].removeprefix(">=")
    for name in pins("requirements.txt") | pins("requirements-dev.txt"):
        assert oldest in SpecifierSet(metadata.metadata(name).get("Requires-Python", "")), name
