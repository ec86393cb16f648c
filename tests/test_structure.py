"""The package is laid out as docs/architecture.md says."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fourseer

PACKAGE = Path(fourseer.__file__).parent
BELOW_SESSION = {"coach", "vision", "mcts", "game", "hardware.base"}
BELOW_APP = {"web", "session", "calibration", "synthetic", "hardware", *BELOW_SESSION}
# Besides itself and `core`. A dotted name allows only that module.
MAY_IMPORT = {
    "api": BELOW_APP - {"web"},
    "cli": {"app", "lab", *BELOW_APP},
    "app": BELOW_APP,
    "web": {"session", *BELOW_SESSION},
    "session": BELOW_SESSION,
    "coach": {"game", "mcts"},
    "lab": {"game", "mcts"},
    "calibration": {"game", "vision", "hardware", "synthetic"},
    "synthetic": {"game", "vision.geometry"},
    "vision": {"game"},
    "mcts": {"game"},
    "hardware": set(),
    "game": set(),
    "core": set(),
}
PART_OF = {"__init__": "api", "main": "cli"}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts)


def imports_of(path):
    """Our own modules that `path` imports anywhere, inside functions too."""
    for node in ast.walk(TREES[path]):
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


def layer(name):
    top = name.split(".")[0]
    return PART_OF.get(top, top)


def nodes_of(path, kind):
    return [node for node in ast.walk(TREES[path]) if isinstance(node, kind)]


TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
IMPORTS = {module_name(path): set(imports_of(path)) for path in TREES}


def test_there_are_no_other_packages():
    assert set(map(layer, IMPORTS)) == set(MAY_IMPORT)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_lies_below_it(package):
    allowed = tuple(f"{name}." for name in ("core", *MAY_IMPORT[package]))
    assert not [
        (name, imported)
        for name, imports in IMPORTS.items()
        for imported in imports
        if layer(name) == package != layer(imported) and not f"{imported}.".startswith(allowed)
    ]


def test_every_module_serves_a_command_or_the_api():
    """What only tests, benchmarks or training use belongs with them, and is not installed."""
    programs = [
        module_name(path)
        for path in TREES
        if any(node.value == "__main__" for node in nodes_of(path, ast.Constant))
    ]
    used, waiting = set(), ["__init__", *programs]
    while waiting:
        if (name := waiting.pop()) in IMPORTS and name not in used:
            used.add(name)
            waiting += [*IMPORTS[name], *(f"{one}.__init__" for one in IMPORTS[name])]
    assert not [name for name in IMPORTS.keys() - used if not name.endswith("__init__")]


def test_no_modules_import_one_another_in_a_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())
    assert order.index("core.errors") < order.index("main")


PORTABLE = ("core", "game", "vision", "coach", "session", "web")
OUT_OF_REACH = """
import sys, threading, importlib
def refuse(*arguments, **keywords):
    raise AssertionError("a portable package started a thread")
threading.Thread.start = refuse
import cv2, msgspec, numpy.random, numpy.typing
before = set(sys.modules)
sys.modules.update(dict.fromkeys(["numba", "PIL", "sklearn", "aiohttp", "concurrent.futures"]))
for name in sys.argv[1:]:
    importlib.import_module("fourseer." + name.removesuffix(".__init__"))
loaded = {name.split(".")[0] for name in set(sys.modules) - before if sys.modules[name]}
print(sorted(loaded - {"numpy", *sys.stdlib_module_names}))
"""


def test_the_portable_packages_load_with_no_compiler_pictures_server_or_threads():
    modules = [name for name in IMPORTS if layer(name) in PORTABLE]
    command = [sys.executable, "-c", OUT_OF_REACH, *modules]
    assert subprocess.check_output(command, cwd=PACKAGE.parent, text=True) == "['fourseer']\n"


def test_the_portable_packages_read_no_clock_and_start_nothing():
    hosts = {"time", "threading", "subprocess", "socket", "asyncio", "multiprocessing"}
    for path in (path for path in TREES if layer(module_name(path)) in PORTABLE):
        names = {alias.name for node in nodes_of(path, ast.Import) for alias in node.names}
        names |= {node.module for node in nodes_of(path, ast.ImportFrom)}
        assert not names & hosts, path
        assert "datetime.now(" not in path.read_text(encoding="utf-8"), path
