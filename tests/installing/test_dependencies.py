"""pyproject.toml, the pins, the launcher and CI each state versions. These tests keep them in step."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]
TOOLS = [Requirement(line) for extra in ("dev", "bundle") for line in PROJECT["optional-dependencies"][extra]]


def here(requirements):
    return [each for each in requirements if not each.marker or each.marker.evaluate()]


def imported_modules():
    for path in (ROOT / "desktop").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize("requirement", here(NEEDED + TOOLS), ids=lambda each: each.name)
def test_a_dependency_has_two_bounds_and_a_pin_between_them(requirement):
    assert {each.operator for each in requirement.specifier} in ({">=", "<"}, {"~="})
    lines = (ROOT / "packaging/constraints.txt").read_text().splitlines()
    pins = here(Requirement(line) for line in lines if not line.startswith("#"))
    ((pin,),) = (each.specifier for each in pins if each.name == canonicalize_name(requirement.name))
    assert pin.version in requirement.specifier, "run packaging/pin.py"


def test_all_that_is_imported_is_declared():
    declared = {canonicalize_name(each.name) for each in NEEDED}
    providers = packages_distributions()
    foreign = set(imported_modules()) - sys.stdlib_module_names - {"sidecut", "sidecut_resources"}
    assert {
        module
        for module in foreign
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    } == set()


def test_pip_the_launcher_and_ci_agree_on_the_pythons(script):
    systems = script("systems")
    allowed = [(3, minor) for minor in range(30) if f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])]
    assert (allowed[0], allowed[-1]) == (systems.OLDEST_PYTHON, systems.NEWEST_PYTHON)
    tested = f"oldest={systems.dotted(allowed[0])}\nnewest={systems.dotted(allowed[-1])}\n"
    assert tested in (ROOT / ".ci/run").read_text()
