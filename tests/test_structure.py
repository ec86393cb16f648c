"""Imports flow one way, as docs/architecture.md lays out."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fourseer

PACKAGE = Path(fourseer.__file__).parent
MAY_IMPORT = {
    "core": set(),
    "game": set(),
    "hardware": set(),
    "mcts": {"game"},
    "vision": {"game"},
    "synthetic": {"game", "vision"},
    "calibration": {"game", "vision", "hardware", "synthetic"},
    "lab": {"game", "mcts"},
    "coach": {"game", "mcts"},
    "assistant": {"coach", "game", "hardware", "mcts", "vision", "calibration", "synthetic"},
    "cli": {
        "game",
        "hardware",
        "mcts",
        "vision",
        "calibration",
        "lab",
        "assistant",
        "synthetic",
        "coach",
    },
    "main": {"cli"},
    "api": {"calibration", "game", "hardware", "vision"},
    "__init__": {"api", "game", "mcts", "vision"},
}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


def imports_of(path):
    """Our own modules that `path` imports anywhere, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        yield from (
            name.removeprefix("fourseer.") for name in names if name.startswith("fourseer.")
        )


IMPORTS = {module_name(path): set(imports_of(path)) for path in PACKAGE.rglob("*.py")}


@pytest.mark.parametrize("package", sorted({name.split(".")[0] for name in IMPORTS}))
def test_a_package_imports_only_what_lies_below_it(package):
    allowed = {package, "core", *MAY_IMPORT[package]}
    assert not [
        (name, imported)
        for name, imports in IMPORTS.items()
        for imported in imports
        if name.split(".")[0] == package and imported.split(".")[0] not in allowed
    ]


def test_no_modules_import_one_another_in_a_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())
    assert order.index("core.errors") < order.index("main")
