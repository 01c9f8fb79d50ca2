"""Runs a user's file and its modules from the texts that came with the settings.

A remote host has no others, and the files may have changed since the run began.
model/scenario/policy_code.h says how the settings hold them.
"""

import importlib.abc
import importlib.util
import linecache
import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Mapping, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar, NamedTuple

from muster._core import InputError, PolicyError, Settings
from muster._imports import caller_folders, holds_packages

# The file that is being run, if any: one that starts a run itself would never stop.
running: str | None = None


class Source(NamedTuple):
    path: str
    text: bytes


class _TextLoader(SourceFileLoader):
    def __init__(self, name: str, source: Source) -> None:
        super().__init__(name, source.path)
        self._text = source.text

    def get_code(self, fullname: str) -> CodeType:
        code = compile(self._text, self.path, "exec", dont_inherit=True)
        lines = importlib.util.decode_source(self._text).splitlines(keepends=True)
        linecache.cache[self.path] = (len(self._text), None, lines, self.path)
        return code


class Code(importlib.abc.MetaPathFinder):
    """A file and its modules. They can be imported only inside `with code:`, so two files in one
    interpreter never share a module, even if theirs have the same names."""

    # Whether they stay after `with` until other code needs the room, for the threads of a policy.
    linger: ClassVar[bool] = False
    _lock: ClassVar = threading.RLock()
    _present: ClassVar["Code | None"] = None

    def __init__(self, files: Mapping[str, Source], name: str) -> None:
        """`files` are the `code` table's, by key, and `name` is that of the main one."""
        self.main = files[f"code.{name}"]
        self._sources: dict[str, Source] = {}
        package = ""
        for key, source in files.items():
            owner, _, place = key.removeprefix("code.").partition("/")
            if place and owner == name:
                self._sources[place.removesuffix("/__init__").replace("/", ".")] = source
                package = place.rpartition("/")[0] if source.path == self.main.path else package
            elif not place and source.path.lower().endswith(".py"):
                self._sources.setdefault(owner, source)
        self._name = f"{package}/muster_policy_{name}".lstrip("/").replace("/", ".")
        self._sources[self._name] = self.main
        self._names = {
            module.rsplit(".", cut)[0]
            for module in self._sources
            for cut in range(module.count(".") + 1)
            if module.partition(".")[0] not in sys.stdlib_module_names
        }
        # What is out of `sys` at the moment: its own while it is away, and else what it displaced.
        self._modules: dict[str, ModuleType] = {}
        self._argv = [self.main.path]
        self._path = sys.path + [folder for folder in caller_folders() if holds_packages(folder)]
        self._outer: list[Code | None] = []

    @classmethod
    def of(cls, settings: Settings, name: str) -> "Code":
        keys = [key for key in settings if key.startswith("code.") and ":" not in key]
        _compare_packages(settings.get(f"code.{name}:packages", []))
        return cls({key: Source(settings[key], settings.file(key)) for key in keys}, name)

    def execute(self) -> ModuleType:
        """The main file's module. Raises InputError if it does not run to its end."""
        global running
        with self:
            running = self.main.path
            try:
                return importlib.import_module(self._name)
            except (Exception, SystemExit) as error:
                raise InputError(f"cannot load {self.main.path}:\n{explain(error)}") from None
            finally:
                running = None

    def __enter__(self) -> None:
        Code._lock.acquire()
        self._outer.append(Code._present)
        Code._admit(self)

    def __exit__(self, *error: object) -> None:
        outer = self._outer.pop()
        if not Code.linger:
            Code._admit(outer)
        Code._lock.release()

    @staticmethod
    def _admit(code: "Code | None") -> None:
        if code is Code._present:
            return
        if Code._present:
            sys.meta_path.remove(Code._present)
            Code._present._swap()
        if code:
            sys.meta_path.insert(0, code)
            code._swap()
        Code._present = code

    def _swap(self) -> None:
        leaving = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        self._modules = leaving
        sys.argv, self._argv = self._argv, sys.argv
        sys.path, self._path = self._path, sys.path

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self._names:
            self._refuse_latecomer(name, path)
            return None
        source = self._sources.get(name)
        if source is None:
            return ModuleSpec(name, None, is_package=True)
        loader: importlib.abc.Loader = _TextLoader(name, source)
        if source.path.endswith(".so"):
            loader = ExtensionFileLoader(name, _on_disk(source))
        return importlib.util.spec_from_file_location(name, loader=loader)

    def _refuse_latecomer(self, name: str, path: Sequence[str] | None) -> None:
        """A module that the scan of imports missed would be neither hashed nor kept."""
        parent, _, last = name.rpartition(".")
        if parent in self._names:
            found = PathFinder.find_spec(last, path)
        elif parent or name in sys.stdlib_module_names or PathFinder.find_spec(name):
            return
        else:
            found = PathFinder.find_spec(name, [os.path.dirname(self.main.path)])
        if found and found.origin:
            raise ModuleNotFoundError(
                f"{found.origin} is not part of this run, since no import statement names it; "
                f"add `import {name}` to {os.path.basename(self.main.path)}",
                name=name,
            )


def _on_disk(library: Source) -> str:
    """In its own place if it is still there, since it may need the libraries beside it."""
    path = Path(library.path)
    if path.is_file() and path.read_bytes() == library.text:
        return library.path
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - Its descriptor is its only name.
    copy.write(library.text)
    copy.flush()
    return f"/proc/self/fd/{os.dup(copy.fileno())}"


def _compare_packages(recorded: list[str]) -> None:
    """The results name the versions on the machine that started the run."""
    if not os.environ.get("MUSTER_ENDPOINT", "").startswith("tcp:"):
        return
    from importlib import metadata

    for package in recorded:
        name, _, version = package.partition("==")
        here = next((found.version for found in metadata.distributions(name=name)), version)
        if here != version:
            print(
                f"[{os.environ['MUSTER_NAME']}] warning: this host has {name} {here}, "
                f"but the results will say {version}",
                file=sys.stderr,
            )


def _is_ours(package: str) -> bool:
    return package.partition(".")[0] in (__package__, "importlib")


def explain(error: BaseException) -> str:
    """The traceback, from where it enters the user's code and without the steps of importing."""
    trace = error.__traceback__
    while trace and _is_ours(trace.tb_frame.f_globals.get("__package__") or ""):
        trace = trace.tb_next
    if trace is None and isinstance(error, InputError | PolicyError):
        return str(error)
    report = traceback.TracebackException(type(error), error, trace)
    importing = ("<frozen importlib", __file__)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(importing)]
    return "".join(report.format()).rstrip()
