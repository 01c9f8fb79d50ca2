"""Brings the numbers and the charts of docs/findings.md up to date.

    .venv/bin/python scripts/findings.py FOLDER...

The folders are from `muster reproduce --out`, of all the papers' experiments or of some. What the
page needs of them is kept in tests/e2e/data/findings.json. In the page, a comment stands for the
numbers just before it:

    <!--ours NAME... KEY=VALUE...-->       the mean of each of these cells
    <!--published NAME... KEY=VALUE...-->  the value that the paper gives for each
    <!--within NAME... KEY=VALUE...-->     how many published values ours meet, and of how many
    <!--claims NAME...-->                  how many hold, are calibrated, fail, and are undecided

A NAME may hold wildcards, and a VALUE may list several with commas. `measure` and `group` count as
keys.
"""

import csv
import hashlib
import json
import re
import shlex
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/findings.md"
RECORD = ROOT / "tests/e2e/data/findings.json"

SAMPLE_TRIALS = 2
COLUMNS = {"rover": ["score"], "fire": ["damage", "undiscounted_damage", "steps"]}
VERDICTS = ("holds", "calibrated", "does not hold", "undecided")
COMMENT = re.compile(r"<!--(ours|published|within|claims) (.*?)-->")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.(\d+))?")

Json = dict[str, Any]


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def fingerprint(folder: Path) -> str:
    """Changes with an experiment's claims, its published values, or the first trials of a cell."""
    summary = json.loads((folder / "summary.json").read_text())
    report = summary["reproduction"]
    parts = [claim["rule"] for claim in report["claims"]]
    parts += [(value["published"], value["group"]) for value in report["values"]]
    if summary["trials"] == 0:
        parts += [cell["facts"] for cell in summary["cells"]]
    else:
        rows = [row for row in read_csv(folder / "trials.csv") if int(row["trial"]) < SAMPLE_TRIALS]
        parts += sorted((row["digest"], float(row[summary["metric"]])) for row in rows)
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def rounded(value: object) -> object:
    return float(f"{value:.5g}") if isinstance(value, float) else value


def thinned_curves(folder: Path) -> list[list[object]]:
    """For each cell, the means of 25 equal parts of its curve."""
    curves: dict[str, list[float]] = {}
    for row in read_csv(folder / "curve.csv"):
        curves.setdefault(row["cell"], []).append(float(row["mean"]))
    part = len(curves["0"]) // 25
    return [
        [rounded(sum(curve[start : start + part]) / part) for start in range(0, 25 * part, part)]
        for curve in curves.values()
    ]


def condense(folder: Path) -> Json:
    """What the page needs of one experiment: a row for each cell and measure."""
    summary = json.loads((folder / "summary.json").read_text())
    report, cells = summary["reproduction"], summary["cells"]
    rows = {
        (number, name): {"ours": rounded(cell["columns"][name]["mean"])}
        for number, cell in enumerate(cells)
        for name in COLUMNS[summary["domain"]]
        if name in cell["columns"]
    }
    for value in report["values"]:
        kept = ("ours", "published", "within", "group")
        rows[value["cell"], value["measure"]] = {name: rounded(value[name]) for name in kept}
    verdicts = [claim["verdict"] for claim in report["claims"]]
    has_curves = summary["domain"] == "rover" and report["chart"] == "curve"
    return {
        "trials": cells[0]["trials"],
        "fingerprint": fingerprint(folder),
        "verdicts": [verdicts.count(verdict) for verdict in VERDICTS],
        "rows": [
            cells[cell]["keys"] | {"measure": name} | row for (cell, name), row in rows.items()
        ],
        "curves": thinned_curves(folder) if has_curves else [],
    }


def experiments(record: Json, query: str) -> list[Json]:
    patterns = [word for word in shlex.split(query) if "=" not in word]
    return [record[name] for pattern in patterns for name in record if fnmatch(name, pattern)]


def select(record: Json, query: str) -> list[Json]:
    wanted = dict(word.split("=") for word in shlex.split(query) if "=" in word)
    return [
        row
        for experiment in experiments(record, query)
        for row in experiment["rows"]
        if all(str(row.get(key)) in (text, *text.split(",")) for key, text in wanted.items())
    ]


def evaluate(record: Json, kind: str, query: str) -> list[float]:
    if kind == "claims":
        counts = [experiment["verdicts"] for experiment in experiments(record, query)]
        return [sum(column) for column in zip(*counts, strict=True)]
    found = [row[kind] for row in select(record, query) if kind in row]
    return [sum(found), len(found)] if kind == "within" and found else found


def with_numbers(text: str, numbers: list[float]) -> str:
    """Replaces the last numbers of the text, each with as many decimals as it had."""
    for old, new in zip(
        reversed(list(NUMBER.finditer(text))[-len(numbers) :]), reversed(numbers), strict=True
    ):
        text = f"{text[: old.start()]}{new:,.{len(old[1] or '')}f}{text[old.end() :]}"
    return text


def updated(page: str, record: Json) -> str:
    parts, start = [], 0
    for comment in COMMENT.finditer(page):
        numbers = evaluate(record, comment[1], comment[2])
        if not numbers:
            raise ValueError(f"nothing matches {comment[0]}")
        parts += [with_numbers(page[start : comment.start()], numbers), comment[0]]
        start = comment.end()
    return "".join(parts) + page[start:]


def main() -> None:
    from findings_charts import draw_charts  # The tests need no matplotlib.

    record = json.loads(RECORD.read_text())
    for folder in map(Path, sys.argv[1:]):
        for pattern in ("rover-*", "fire-*"):
            record |= {
                path.parent.name: condense(path.parent)
                for path in folder.glob(f"{pattern}/summary.json")
            }
    lines = [f'"{name}": {json.dumps(record[name])}' for name in sorted(record)]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    PAGE.write_text(updated(PAGE.read_text(), record))
    draw_charts(record, ROOT / "docs/images")


if __name__ == "__main__":
    main()
