"""Lists what a Python file imports, directly or not, without running it.

launch/python_code.cpp runs this file's text, so it may use only the standard library. The arguments
are the file, and then the name and path of each module in the scenario's `code` table.
"""

import ast
import contextlib
import glob
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

# Folders in which the caller of `muster.run` finds its modules.
CALLER_PATH = "MUSTER_CALLER_PATH"

_IMPORT_CALLS = {"import_module", "__import__", "iter_modules", "walk_packages"}
_PATH_EDIT = re.compile(r"sys\.path\b|^path\.(insert|append)\(|addsitedir")


def caller_folders() -> list[str]:
    return [folder for folder in os.environ.get(CALLER_PATH, "").split(os.pathsep) if folder]


def holds_packages(folder: str) -> bool:
    """Whether a package manager has filled it."""
    named = Path(folder).name in ("site-packages", "dist-packages")
    return named or bool(glob.glob("*.dist-info", root_dir=folder))


class Scan:
    """Follows import statements wherever they stand, also in functions that never run."""

    def __init__(self, main: Path, table: dict[str, str]) -> None:
        self.modules: dict[str, Path] = {}  # The user's own, by a name such as `team/__init__`.
        self.installed = {"numpy"}  # It seeds every policy's generator.
        self._main = main
        self._specs: dict[str, ModuleSpec | None] = dict.fromkeys([*table, "muster"])
        self._packages: list[str] = []  # Those that the main file lies in.
        root = main.parent
        while root.name.isidentifier() and (root / "__init__.py").exists():
            self._packages.insert(0, root.name)
            root = root.parent
        # The copy in a results folder holds all that was found before, and nothing else counts.
        self._is_copy = bool(re.search(r"/files/[0-9a-f]{16}$", str(root)))
        # Ahead of installed packages, as for a script, but behind the standard library.
        standard = os.path.dirname(os.__file__)
        first = [folder for folder in sys.path if folder.startswith(standard)]
        first = [folder for folder in first if not holds_packages(folder)]
        sys.path[:0] = [*first, str(root), str(main.parent), *caller_folders()]
        if self._is_copy:
            self._add_folder([str(root)], "", deep=True)
        if self._packages:
            self._add(".".join([*self._packages, main.stem]))
        self._read(main, ".".join(self._packages))
        for path in table.values():
            self._read(Path(path), "")

    def _add(self, name: str) -> ModuleSpec | None:
        """The module's spec, if it is the user's own."""
        if name in self._specs:
            return self._specs[name]
        parent, _, last = name.rpartition(".")
        folders = _folders(self._add(parent)) if parent else []
        if name in self._specs:  # The parent has imported it.
            return self._specs[name]
        spec = PathFinder.find_spec(last, folders) if parent else self._find_top(name)
        self._specs[name] = spec
        if spec and spec.origin and (parent or Path(spec.origin) != self._main):
            place = name.replace(".", "/") + ("/__init__" if _folders(spec) else "")
            self.modules[place] = Path(os.path.abspath(spec.origin))
            self._read(self.modules[place], name if _folders(spec) else parent)
        return spec

    def _find_top(self, name: str) -> ModuleSpec | None:
        if not name or name in sys.stdlib_module_names or name in sys.modules:
            return None
        spec = importlib.util.find_spec(name)
        places = (_folders(spec) or [spec.origin or ""]) if spec else []
        is_installed = any(holds_packages(os.path.dirname(place)) for place in places)
        if name in self._packages[:1] or (places and not is_installed):
            return spec
        self.installed.add(name)
        return None

    def _add_folder(self, folders: Iterable[str], prefix: str, deep: bool) -> None:
        for folder in folders:
            for file in sorted(Path(folder).glob("**/*" if deep else "*")):
                if file.suffix in (".py", ".so") and not file.name.startswith("."):
                    parts = [*file.relative_to(folder).parent.parts, file.name.partition(".")[0]]
                    self._add((prefix + ".".join(parts)).removesuffix(".__init__"))

    def _read(self, path: Path, package: str) -> None:
        try:
            tree = ast.parse(path.read_bytes() if path.suffix.lower() == ".py" else b"")
        except (SyntaxError, ValueError):
            return  # Whoever loads the file reports that.
        added = [] if self._is_copy else _follow_path_edits(tree, path)
        for node in sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0)):
            for name in _imported(node, package):
                self._add(name)
            if (
                isinstance(node, ast.Call)
                and ast.unparse(node.func).split(".")[-1] in _IMPORT_CALLS
            ):
                self._add_computed(node, path, package, added)

    def _add_computed(self, call: ast.Call, path: Path, package: str, added: list[str]) -> None:
        """Takes all that a name made at run time is likely to mean."""
        for node in ast.walk(call):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                name = node.value.strip(".")
                self._add_folder(_folders(self._add(name)), f"{name}.", deep=True)
        if not (call.args and isinstance(call.args[0], ast.Constant)):
            self._add_folder([str(path.parent)], package and f"{package}.", deep=bool(package))
            self._add_folder(added, "", deep=False)


def _folders(spec: ModuleSpec | None) -> list[str]:
    return list(spec.submodule_search_locations or []) if spec else []


def _imported(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        with contextlib.suppress(ImportError):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def _follow_path_edits(tree: ast.Module, path: Path) -> list[str]:
    """Runs the statements that extend `sys.path`, and the assignments and standard imports above
    them. Returns the new folders."""
    edits = [n for n, node in enumerate(tree.body) if _PATH_EDIT.search(ast.unparse(node))]
    before = list(sys.path)
    names = {"__file__": str(path), "__name__": path.stem}
    for number, node in enumerate(tree.body[: edits[-1] + 1] if edits else []):
        tops = {name.partition(".")[0] for name in _imported(node, "")}
        is_standard = bool(tops) and tops <= sys.stdlib_module_names
        if number in edits or is_standard or isinstance(node, ast.Assign | ast.AnnAssign):
            with contextlib.suppress(Exception, SystemExit):
                exec(compile(ast.Module([node], []), path, "exec"), names)
    return [os.path.abspath(folder) for folder in sys.path if folder not in before]


def _versions(modules: set[str]) -> list[str]:
    """Of the packages that hold these modules, and of all that those require."""
    from importlib import metadata

    unnamed = {name for name in modules if not any(metadata.distributions(name=name))}
    # This look-up reads every package's list of files.
    owners = metadata.packages_distributions() if unnamed else {}
    waiting = [package for name in modules for package in owners.get(name, [name])]
    versions = {"python": sys.version.split()[0]}
    while waiting:
        found = next(iter(metadata.distributions(name=waiting.pop())), None)
        if found and found.name not in versions:
            versions[found.name] = found.version
            needs = [need for need in found.requires or [] if "extra" not in need.partition(";")[2]]
            waiting += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return sorted(f"{name}=={version}" for name, version in versions.items())


def main(file: str, *table: str) -> None:
    """Prints pairs of words, each ended by a zero: a module and its path, or "" and a package."""
    report = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    scan = Scan(Path(file), dict(zip(table[::2], table[1::2], strict=True)))
    pairs = [(name, str(path)) for name, path in scan.modules.items()]
    pairs += [("", package) for package in _versions(scan.installed)]
    with report:
        report.writelines(os.fsencode(word) + b"\0" for pair in pairs for word in pair)


if __name__ == "__main__":
    main(*sys.argv[1:])
