"""A results folder as Python values."""

import html
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from muster import _core
from muster._core import InputError

Row = dict[str, Any]

# To the command, a key with one value is no axis. `muster.sweep` leaves those in this file.
SINGLE_AXES = "single-axes.json"

# The columns of numbers that the summary does not name.
_NUMBERS = {"trial", "cell", "tick", "n", "mean", "low", "high", "sd", "unfinished", "degraded"}
_MOST_SHOWN_ROWS = 60


@dataclass(frozen=True)
class Result:
    """The tables are lists of rows, which `pandas.DataFrame` takes as they are."""

    summary: dict[str, Any]  # What `--json` prints.
    trials: list[Row] = field(repr=False)
    curve: list[Row] = field(repr=False)
    cells: list[Row] = field(repr=False)  # Empty for a run.

    def _repr_html_(self) -> str:
        """A table for notebooks: a row for each cell, or for a run's one."""
        summary = self.summary
        cells = summary.get("cells", [summary])
        rows = [_overview(cell, summary["metric"], cells[0]) for cell in cells[:_MOST_SHOWN_ROWS]]
        names = [*dict.fromkeys(name for row in rows for name in row if name != "remarks")]
        names += ["remarks"] if any(row["remarks"] for row in rows) else []
        better = "higher" if summary["higher_is_better"] else "lower"
        caption = f"{summary['name'] or summary['domain']}: {better} {summary['metric']} is better"
        if len(cells) > len(rows):
            caption += f"; the first {len(rows)} of {len(cells)} cells"
        body = "".join(_html_row("td", (row.get(name, "") for name in names)) for row in rows)
        return (
            f"<table><caption>{html.escape(caption)}</caption>"
            f"<thead>{_html_row('th', names)}</thead><tbody>{body}</tbody></table>"
        )


def load(folder: str | os.PathLike[str]) -> Result:
    """What `run` or `sweep` returned for this folder, or would have. It runs none of its code."""
    path = Path(folder)
    _core.check_results(os.fsencode(path))
    summary = _json(path / "summary.json")
    cells = summary.get("cells", [summary])
    single = _json(path / SINGLE_AXES) if (path / SINGLE_AXES).exists() else {}
    # The summary knows each swept value's type, which CSV does not.
    keys = [
        {name: _label(value, name) for name, value in (single | cell.get("keys", {})).items()}
        for cell in cells
    ]
    numeric = _NUMBERS.union(["format_version"], *(cell["columns"] for cell in cells))
    trials = _core.read_table(os.fsencode(path / "trials.csv"), numeric)
    curve = _core.read_table(os.fsencode(path / "curve.csv"), numeric)
    rows = _core.read_table(os.fsencode(path / "cells.csv"), numeric) if "cells" in summary else []
    owners = (own for own, cell in zip(keys, cells, strict=True) for _ in range(cell["trials"]))
    for row, own in zip(trials, owners, strict=True):
        row.update(own)
    for row in curve + rows:
        if row.get("cell") not in range(len(keys)):
            raise InputError(f"{path} is damaged: summary.json has no cell {row.get('cell')}")
        row.update(keys[int(row["cell"])])
    return Result(summary, trials, curve, rows)


def _json(path: Path) -> Row:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _label(value: Any, key: str) -> Any:
    """A list or table stays TOML text, which pandas can group by."""
    return _core.to_toml(value, key) if isinstance(value, list | dict) else value


def _overview(cell: Mapping[str, Any], metric: str, first: Mapping[str, Any]) -> Row:
    row = {name: _label(value, name) for name, value in cell.get("keys", {}).items()}
    row = row or {"policy": cell["policy"]}
    low, high = (_number(end) for end in cell["ci95"] or (None, None))
    row |= {"trials": cell["trials"], metric: _number(cell["mean"])}
    row["95% interval"] = f"{low} to {high}" if low else ""
    for name, column in cell["columns"].items():
        if name.startswith("log.") or (name in ("messages_sent", "bytes_sent") and column["mean"]):
            row[name] = _number(column["mean"])
    problem = cell.get("problem") or {"setting": cell["setting"]}
    usual = first.get("problem") or {"setting": first["setting"]}
    remarks = [f"{name}: {text}" for name, text in problem.items() if text != usual.get(name)]
    remarks = [f"another problem than the first row ({', '.join(remarks)})"] if remarks else []
    remarks += ["a bound, as it sees everything"] if cell.get("bound") else []
    remarks += [f"{cell[state]} {state}" for state in ("unfinished", "degraded") if cell[state]]
    return row | {"remarks": "; ".join(remarks)}


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"


def _html_row(tag: str, fields: Iterable[object]) -> str:
    # Notebooks would read text between two dollar signs as a formula.
    texts = (html.escape(str(text)).replace("$", "<span>$</span>") for text in fields)
    return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"
