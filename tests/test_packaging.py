import ast
import sys
from configparser import ConfigParser
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SETUP = ConfigParser()
SETUP.read(ROOT / "setup.cfg")


def requirements(*, dev):
    extras = [text for name, text in SETUP["options.extras_require"].items() if dev or name != "dev"]
    return [Requirement(line) for text in (SETUP["options"]["install_requires"], *extras) for line in text.split()]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_is_listed():
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("reportgen/**/*.py")}
    assert set(SETUP["options"]["packages"].split()) == found | {"reportgen_data", "reportgen_templates"}


@pytest.mark.parametrize("folder", ["data", "templates"])
def test_every_data_file_is_shipped(folder):
    patterns = SETUP["options.package_data"][f"reportgen_{folder}"].split(", ")
    shipped = {path for pattern in (*patterns, "*.py", "__pycache__/*") for path in (ROOT / folder).glob(pattern)}
    assert {path for path in (ROOT / folder).rglob("*") if path.is_file()} <= shipped


def test_every_imported_library_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in requirements(dev=False)}
    providers = packages_distributions()
    imported = {name for path in ROOT.glob("reportgen/**/*.py") for name in imported_modules(path)}
    libraries = {name for name in imported - sys.stdlib_module_names if not name.startswith("reportgen")}
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))} == set()


def test_the_lock_file_meets_every_requirement():
    lines = (ROOT / "requirements-dev.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for requirement in requirements(dev=True):
        versions = [
            next(iter(pin.specifier)).version for pin in pins if pin.name == canonicalize_name(requirement.name)
        ]
        assert versions, f"{requirement} is not locked: run `make lock`"
        assert all(version in requirement.specifier for version in versions)
