"""`muster run` and `muster sweep` as functions."""

import collections
import csv
import inspect
import json
import numbers
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from muster import _core, _imports, _loading
from muster._core import InputError

Row = dict[str, Any]

_BAD_INPUT, _DEGRADED = 2, 3
_ERROR = "[muster] error: "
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
    "slurm",
    "coordinator_host",
    "remote_program",
    "ssh_config",
    "advertise",
    "bind",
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
    if _loading.running:
        raise RunError(
            f"every agent's process runs {_loading.running}, which calls muster.{name}() again; "
            'put that call under `if __name__ == "__main__":`'
        )
    for option in ("record", "resume"):
        if keys.get(option) and out is None:
            raise InputError(f"{option} needs a folder: give out too")
    if keys.get("slurm") and name == "sweep":
        raise InputError("slurm would return before there are results: use `muster sweep --slurm`")
    fixed = dict(_dotted(keys))
    swept = {key: _axis(key, values, fixed) for key, values in _dotted(axes)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "results") if out is None else Path(out)
        _call([name, os.fspath(scenario), *_words(swept, fixed), f"--out={folder}", "--json"])
        summary = json.loads((folder / "summary.json").read_text("utf-8"))
        # To the command, a key with one value is no axis, and so gets no column.
        single = {key: _label(values[0]) for key, values in swept.items() if len(values) == 1}
        tables = (_table(folder / f"{table}.csv", single) for table in ("trials", "curve", "cells"))
        return Result(summary, *tables)


def _axis(key: str, values: Any, fixed: Mapping[str, Any]) -> list[Any]:
    if key in fixed:
        raise InputError(f"{key} is both an axis and a keyword")
    is_list = hasattr(values, "__iter__") and not isinstance(values, str)
    listed = [_plain(value) for value in values] if is_list else []
    if not listed:
        raise InputError(f"the axis {key} needs a list of values")
    return listed


def _label(value: Any) -> Any:
    return value if isinstance(value, str | numbers.Number) else _core.to_toml(value)


def _words(swept: Mapping[str, list[Any]], fixed: Mapping[str, Any]) -> Iterator[str]:
    for key, values in swept.items():
        yield f"{key}={','.join(map(_core.to_toml, values))}"
    for key, value in fixed.items():
        option = "--" + key.replace("_", "-")
        if key not in _OPTIONS:
            yield f"{key}={_core.to_toml(_plain(value))}"
        elif value is True:
            yield option if key in ("resume", "slurm") else f"{option}=1"
        elif isinstance(value, list | tuple):
            items = [",".join(value)] if key == "hosts" else value
            yield from (f"{option}={item}" for item in items)
        elif value is not None and value is not False:
            yield f"{option}={value}"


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
    latest: collections.deque[str] = collections.deque(maxlen=40)
    error: list[str] = []
    folders = os.pathsep.join(map(os.path.abspath, sys.path))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "muster", *words],
        env={**os.environ, _imports.CALLER_PATH: folders, "PYTHONHASHSEED": "0"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                if error or line.startswith(_ERROR):
                    error.append(line.removeprefix(_ERROR).replace("command line: ", ""))
                else:
                    sys.stderr.write(line)
                    latest.append(line)
        except BaseException:
            process.terminate()
            raise
    if process.returncode in (0, _DEGRADED):
        sys.stderr.writelines(error)
        return
    kind = InputError if process.returncode == _BAD_INPUT else RunError
    raise kind("".join(error or latest).strip() or f"muster ended with code {process.returncode}")


def _table(path: Path, constants: Row) -> list[Row]:
    if not path.exists():
        return []
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    columns = map(_typed, header, zip(*rows, strict=True))
    return [constants | dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]


def _typed(name: str, texts: tuple[str, ...]) -> list[Any]:
    """A column as numbers or flags, if all of it is. A digest may look like one by chance."""
    if set(texts) <= {"TRUE", "FALSE"}:
        return [text == "TRUE" for text in texts]
    if name != "digest":
        for kind in (int, float):
            try:
                return [kind(text) if text else None for text in texts]
            except ValueError:
                pass
    return list(texts)
