"""`muster run` and `muster sweep` as functions."""

import csv
import inspect
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from muster import _core, _loading
from muster._core import InputError

Row = dict[str, Any]

_BAD_INPUT, _DEGRADED = 2, 3
# Keywords that are options of the commands. All others are keys of the scenario.
_OPTIONS = {
    "mode",
    "lanes",
    "threads",
    "resume",
    "record",
    "pace",
    "save",
    "hosts",
    "compare",
    "exclude",
}


class RunError(RuntimeError):
    """The command failed. The text is what it said."""


@dataclass(frozen=True)
class Result:
    """The tables are lists of rows, which `pandas.DataFrame` takes as they are."""

    summary: dict[str, Any]  # What `--json` prints.
    trials: list[Row] = field(repr=False)
    curve: list[Row] = field(repr=False)
    cells: list[Row] = field(repr=False)  # Empty for a run.


def run(
    scenario: str | os.PathLike[str], *, out: str | os.PathLike[str] | None = None, **keys: Any
) -> Result:
    """Runs a scenario, as in `run("fire", policy=Greedy, radio={"loss": 0.2}, lanes=64)`."""
    return _command("run", scenario, out, {}, keys)


def sweep(
    scenario: str | os.PathLike[str],
    axes: Mapping[str, Any] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    **keys: Any,
) -> Result:
    """Runs each combination of `axes`, as in `sweep("fire", {"agents": [7, 15]}, trials=500)`."""
    return _command("sweep", scenario, out, axes or {}, keys)


def _command(
    name: str,
    scenario: str | os.PathLike[str],
    out: str | os.PathLike[str] | None,
    axes: Mapping[str, Any],
    keys: Mapping[str, Any],
) -> Result:
    if _loading.path:
        raise RunError(
            f"every agent's process runs {_loading.path}, which calls muster.{name}() again; "
            'put that call under `if __name__ == "__main__":`'
        )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "results") if out is None else Path(out)
        _call([name, os.fspath(scenario), *_words(axes, keys), f"--out={folder}", "--json"])
        summary = json.loads((folder / "summary.json").read_text("utf-8"))
        tables = (_table(folder / f"{table}.csv") for table in ("trials", "curve", "cells"))
        return Result(summary, *tables)


def _words(axes: Mapping[str, Any], keys: Mapping[str, Any]) -> Iterator[str]:
    for key, values in _dotted(axes):
        if isinstance(values, str) or not hasattr(values, "__iter__"):
            raise InputError(f"the axis {key} needs a list of values")
        yield f"{key}={','.join(_core.to_toml(_plain(value)) for value in values)}"
    for key, value in _dotted(keys):
        if key not in _OPTIONS:
            yield f"{key}={_core.to_toml(_plain(value))}"
        elif value is True:
            yield f"--{key}"
        elif isinstance(value, list):
            yield from (
                f"--{key}={item}" for item in ([",".join(value)] if key == "hosts" else value)
            )
        elif value is not None and value is not False:
            yield f"--{key}={value}"


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _plain(value: Any) -> Any:
    """The value with each class in it replaced by its name as a policy."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {name: _plain(member) for name, member in value.items()}
    if not isinstance(value, type):
        return value
    file = getattr(inspect.getmodule(value), "__file__", "")
    if not file.endswith(".py") or value.__qualname__ != value.__name__:
        raise InputError(
            f"other processes can load {value.__name__} only from a .py file's top level"
        )
    inside = Path(file).is_relative_to(Path.cwd())
    return f"{os.path.relpath(file) if inside else file}:{value.__name__}"


def _call(words: list[str]) -> None:
    """Passes on what the command says as it comes, so that a notebook shows it too."""
    said = []
    command = [sys.executable, "-P", "-m", "muster", *words]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        try:
            for line in process.stderr or ():
                sys.stderr.write(line)
                said.append(line)
        except BaseException:
            process.terminate()
            raise
    if process.returncode not in (0, _DEGRADED):
        kind = InputError if process.returncode == _BAD_INPUT else RunError
        raise kind("".join(said[-40:]).strip() or f"muster ended with code {process.returncode}")


def _table(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    columns = map(_typed, header, zip(*rows, strict=True))
    return [dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]


def _typed(name: str, texts: tuple[str, ...]) -> list[Any]:
    """A column as numbers, if all of it is. A digest may look like one by chance."""
    if name != "digest":
        for kind in (int, float):
            try:
                return [kind(text) if text else None for text in texts]
            except ValueError:
                pass
    return list(texts)
