"""A results folder as Python values."""

import csv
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

_TEXT_COLUMNS = {"digest", "setting", "status"}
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
    summary = _summary(path)
    cells = summary.get("cells", [summary])
    single = _json(path / SINGLE_AXES) if (path / SINGLE_AXES).exists() else {}
    # The summary knows each swept value's type, which CSV does not.
    keys = [
        {name: _label(value, name) for name, value in (single | cell.get("keys", {})).items()}
        for cell in cells
    ]
    trials = _table(path / "trials.csv", summary["trials"])
    owners = (own for own, cell in zip(keys, cells, strict=True) for _ in range(cell["trials"]))
    curve = _table(path / "curve.csv", summary.get("curve_rows"))
    rows = _table(path / "cells.csv", len(cells)) if "cells" in summary else []
    return Result(
        summary,
        [row | own for row, own in zip(trials, owners, strict=True)],
        [row | keys[row["cell"]] for row in curve],
        [row | keys[row["cell"]] for row in rows],
    )


def _summary(folder: Path) -> Row:
    if not (folder / "summary.json").exists():
        unfinished = (folder / "journal").exists()
        advice = (
            "is unfinished; resume it, or merge its shards" if unfinished else "holds no results"
        )
        raise InputError(f"{folder} {advice}")
    summary = _json(folder / "summary.json")
    if summary.get("format_version", 0) > _core.RESULTS_FORMAT:
        raise InputError(f"{folder} is from a later Muster; this is {_core.VERSION}")
    if summary.get("kind") not in ("run", "sweep"):
        raise InputError(f"{folder} holds no run or sweep; name a folder inside it, if it has any")
    return summary


def _json(path: Path) -> Row:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _label(value: Any, key: str) -> Any:
    """A list or table stays TOML text, which pandas can group by."""
    return _core.to_toml(value, key) if isinstance(value, list | dict) else value


def _table(path: Path, expected_rows: int | None) -> list[Row]:
    if not path.exists():
        raise InputError(f"{path} is gone")
    with path.open(newline="", encoding="utf-8-sig") as file:
        header, *rows = [row for row in csv.reader(file) if row] or [[]]
    if expected_rows not in (None, len(rows)):
        raise InputError(f"{path} is damaged: it has {len(rows)} rows of {expected_rows}")
    if any(len(row) != len(header) or not row[-1] for row in rows):
        raise InputError(f"{path} is damaged: a row does not match the header")
    columns = map(_typed, header, zip(*rows, strict=True))
    return [dict(zip(header, row, strict=True)) for row in zip(*columns, strict=True)]


def _typed(name: str, texts: tuple[str, ...]) -> list[Any]:
    """A column as numbers, if all of it is. A digest may look like one by chance."""
    for kind in () if name in _TEXT_COLUMNS else (int, float):
        try:
            return [kind(text) if text else None for text in texts]
        except ValueError:
            pass
    return list(texts)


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
