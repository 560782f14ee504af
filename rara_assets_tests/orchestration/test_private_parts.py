"""Dagster may change its private parts in any release, so two modules hold every use of them."""

import ast
from pathlib import Path

from rara_assets import orchestration


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name != "_replace"  # a named tuple's


def private_uses(file):
    nodes = list(ast.walk(ast.parse(file.read_text())))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.attr for node in nodes if is_on_self(node) and isinstance(node.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name in (f"{getattr(node, 'module', '')}.{each.name}" for each in node.names):
                if any(map(is_private, name.split("."))):
                    yield name
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            yield from () if is_on_self(node) and node.attr in own else [node.attr]


def is_on_self(node):
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self"


def test_only_the_storage_and_the_daemon_use_what_is_private():
    """A lint contract already keeps Dagster out of the other packages."""
    files = Path(orchestration.__file__).parent.rglob("*.py")
    found = {file.name: uses for file in files if (uses := set(private_uses(file)))}
    assert sorted(found) == ["daemon.py", "instance_storage.py"], found
    assert {"_event_to_row", "dagster._core.storage.runs.migration"} <= found["instance_storage.py"]
