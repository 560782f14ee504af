"""`pyproject.toml` names what the code imports, and nothing else."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
AT_RUN_TIME = [*PROJECT["dependencies"], *(line for name in EXTRAS.keys() - {"dev"} for line in EXTRAS[name])]

RUN_AS_PROGRAMS = {"celery", "dagster-webserver"}
NEEDED_BY_ANOTHER = {"pandas": "Arrow makes the reader's DataFrames with it"}
PINNED_BY_ANOTHER = {"botocore": "boto3", "psycopg2-binary": "dagster-postgres"}
FOR_DEVELOPERS = {"pytest": "the conformance suite", "mypy-boto3-s3": "annotations"}


def imported_distributions():
    modules = set()
    for file in [*ROOT.glob("rara_assets/**/*.py"), *ROOT.glob("migrations/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    providers = packages_distributions()
    outside = modules - sys.stdlib_module_names - {"rara_assets"}
    return {canonicalize_name(providers.get(module, [module])[0]) for module in outside}


def test_each_import_is_declared_and_each_dependency_is_used():
    declared = {canonicalize_name(Requirement(line).name) for line in AT_RUN_TIME}
    imported = imported_distributions()

    assert imported - declared - PINNED_BY_ANOTHER.keys() - FOR_DEVELOPERS.keys() == set()
    assert declared - imported - RUN_AS_PROGRAMS - NEEDED_BY_ANOTHER.keys() == set()


def test_each_dependency_has_a_lower_bound():
    for line in (*AT_RUN_TIME, *EXTRAS["dev"]):
        assert {each.operator for each in Requirement(line).specifier} & {">=", "=="}, line
