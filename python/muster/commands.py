"""`muster run` and `muster sweep` as functions."""

import collections
import inspect
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from muster import _core, _imports, _loading
from muster._core import InputError
from muster.results import SINGLE_AXES, Result, load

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
    "watch",
}


class RunError(RuntimeError):
    """The command failed. The text is what it said."""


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
        if single := {key: values[0] for key, values in swept.items() if len(values) == 1}:
            (folder / SINGLE_AXES).write_text(json.dumps(single, default=list), "utf-8")
        return load(folder)


def _axis(key: str, values: Any, fixed: Mapping[str, Any]) -> list[Any]:
    if key in fixed:
        raise InputError(f"{key} is both an axis and a keyword")
    is_list = hasattr(values, "__iter__") and not isinstance(values, str)
    listed = [_plain(value) for value in values] if is_list else []
    if not listed:
        raise InputError(f"the axis {key} needs a list of values")
    return listed


def _words(swept: Mapping[str, list[Any]], fixed: Mapping[str, Any]) -> Iterator[str]:
    for key, values in swept.items():
        yield f"{key}={','.join(_core.to_toml(value, key) for value in values)}"
    for key, value in fixed.items():
        option = "--" + key.replace("_", "-")
        if key not in _OPTIONS:
            yield f"{key}={_core.to_toml(_plain(value), key)}"
        elif value is True:
            yield option if key in ("resume", "slurm", "watch") else f"{option}=1"
        elif isinstance(value, list | tuple):
            items = [",".join(value)] if key == "hosts" else value
            yield from (f"{option}={item}" for item in items)
        elif value is not None and value is not False:
            yield f"{option}={value}"


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        # Among the user's own params, a dot belongs to the name.
        key = prefix + (_core.join_key([str(name)]) if prefix.startswith("params.") else str(name))
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{key}.")
        else:
            yield key, value


def _plain(value: Any) -> Any:
    """The value with each class in it replaced by its name as a policy."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Mapping):
        return {name: _plain(member) for name, member in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not isinstance(value, type):
        return value.tolist() if hasattr(value, "tolist") else value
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
