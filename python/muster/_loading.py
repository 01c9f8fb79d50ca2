"""Runs a policy's file, from the text that came with the settings: a remote host has no other."""

import importlib.abc
import importlib.util
import linecache
import os
import site
import sys
import traceback
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import NamedTuple

from muster._core import InputError, PolicyError

# Folders in which the caller of `muster.run` finds its modules.
CALLER_PATH = "MUSTER_CALLER_PATH"

# The file that is being run, if any: one that starts a run itself would never stop.
running: str | None = None


class Source(NamedTuple):
    path: str
    text: bytes


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes the Python files of the `code` table importable under their keys."""

    def __init__(self, code: Mapping[str, Source]) -> None:
        self.code = code

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.code or name in sys.stdlib_module_names:
            return None
        return ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        _fill(module, self.code[module.__name__])


def explain(error: BaseException) -> str:
    """The traceback without the frames that lead to the user's code."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
        trace = trace.tb_next
    if trace is None and isinstance(error, InputError | PolicyError):
        return str(error)
    return "".join(traceback.format_exception(type(error), error, trace)).rstrip()


def execute(code: Mapping[str, Source], name: str) -> ModuleType:
    """The module of `code[name]`. Raises InputError if it does not run to its end."""
    global running
    source = code[name]
    packages = _open_imports(os.path.dirname(source.path))
    sys.meta_path.insert(0, _Importer(code))
    sys.argv = [source.path]
    spec = ModuleSpec(".".join([*packages, "muster_policy_" + name]), None)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    running = source.path
    try:
        _fill(module, source)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {source.path}:\n{explain(error)}") from None
    finally:
        running = None
    return module


def _fill(module: ModuleType, source: Source) -> None:
    path, text = source
    module.__file__ = path
    compiled = compile(text, path, "exec", dont_inherit=True)
    lines = importlib.util.decode_source(text).splitlines(keepends=True)
    linecache.cache[path] = (len(text), None, lines, path)
    exec(compiled, vars(module))


def _open_imports(folder: str) -> list[str]:
    """Lets a file in `folder` import what is beside it. Returns the packages that it lies in."""
    packages: list[str] = []
    root = folder
    while os.path.basename(root).isidentifier() and os.path.exists(f"{root}/__init__.py"):
        root, package = os.path.split(root)
        packages.insert(0, package)
    callers = filter(None, os.environ.get(CALLER_PATH, "").split(os.pathsep))
    own = [place for place in dict.fromkeys([root, folder, *callers]) if place not in sys.path]
    # Ahead of installed packages, as for a script, but a random.py must not hide the standard one.
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    first = next((n for n, place in enumerate(sys.path) if place in installed), len(sys.path))
    sys.path[first:first] = own
    return packages
