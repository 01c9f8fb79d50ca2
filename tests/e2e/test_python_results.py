"""Results as Python values: `muster.load`, the notebook's table, and what a policy adds to them."""

# ruff: noqa: F811
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from python_fixtures import folder, write  # noqa: F401
from python_package import package

RELEASED = ROOT / "tests/e2e/data/0.1.0"


def table_of(result):
    table = ElementTree.fromstring(result._repr_html_())
    header, *rows = [["".join(field.itertext()) for field in row] for row in table.iter("tr")]
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_load_returns_what_was_returned():
    axes = {"policy": ["claims", "dispatcher"], "agents": [4], "name": ["<b>$x$</b>", "1.10"]}
    sweep = package.sweep("fire", axes, trials=3, out="sweep")
    run = package.run("fire", trials=3, mode="in-process", out="run")
    assert package.load("sweep") == sweep and package.load("run") == run
    first = sweep.cells[0]
    assert first["agents"] == 4 and first["bytes_sent"] > first["messages_sent"] > 0
    assert first["bytes_delivered"] > first["messages_delivered"] > 0
    shown = table_of(sweep)
    assert [row["name"] for row in shown] == axes["name"] * 2
    assert float(shown[0]["damage"]) == pytest.approx(first["mean"], rel=1e-3)
    assert not shown[0]["remarks"] and "a bound" in shown[2]["remarks"]
    assert [(row["policy"], row["trials"]) for row in table_of(run)] == [("approx", "3")]


@pytest.mark.parametrize("name", ["fire-run", "rover-sweep", "fire-reproduction/fire-table-6.1"])
def test_it_loads_the_folders_of_the_first_release(name):
    result = package.load(RELEASED / name)
    assert len(result.trials) == result.summary["trials"] and result.curve and table_of(result)


def test_a_folder_that_is_not_whole_is_named(folder):
    copy = shutil.copytree(RELEASED / "fire-sweep", folder / "cut")
    (copy / "trials.csv").write_text((copy / "trials.csv").read_text()[:-9])
    for path, reason in [
        (copy, "trials.csv is damaged"),
        (RELEASED / "fire-unfinished", "is unfinished"),
        (RELEASED / "fire-reproduction", "a folder inside it"),
        ("absent", "holds no results"),
    ]:
        with pytest.raises(package.InputError, match=reason):
            package.load(path)


def test_a_table_from_a_spreadsheet_is_read_alike_or_refused(folder):
    clean = package.sweep("fire", {"agents": [4, 5]}, trials=3, out="out")
    table = folder / "out/trials.csv"
    header, *rows = table.read_text().splitlines()

    def load(lines):
        table.write_text("\r\n".join(lines))
        return package.load("out")

    assert load([f"{line}," for line in [header, *rows]] + [",,,", " "]) == clean
    remarked = load([f"{header},remark", *(f"{row},seen" for row in rows)])
    assert remarked.trials == [row | {"remark": "seen"} for row in clean.trials]
    for lines, reason in [
        ([header, *reversed(rows)], "was it sorted"),
        ([line.replace(",", ";") for line in [header, *rows]], "save it again with commas"),
        ([header, *(row.replace("ok,", "ok,$") for row in rows)], "in row 1 is no number"),
    ]:
        with pytest.raises(package.InputError, match=reason):
            load(lines)


@pytest.mark.parametrize("name", ["Single", "Batch"])
def test_notes_and_marks_reach_the_recorded_trials_and_change_nothing(write, name):
    write("""
        class Single(muster.Policy):
            def act(self, observation):
                self.note(f"tick {self.tick} \\udc80")
                self.mark(3, 4, "my goal")
                self.log("watched", self.watched())
                return 1, 0

        class Batch(muster.BatchPolicy):
            def act(self, observations):
                for row in range(len(observations)):
                    self.note(row, f"tick {self.tick} \\udc80")
                    self.mark(row, 3, 4, "my goal")
                    self.log(row, "watched", self.watched(row))
                return [(1, 0)] * len(observations)
        """)
    keys = {"policy": f"mine.py:{name}", "agents": 1, "trials": 3, "rover": {"steps": 3}}
    recorded = package.run("rover", out="out", record=1, **keys)
    assert [row["log.watched"] for row in recorded.trials] == [1, 0, 0]
    assert package.run("rover", **keys).summary["digest"] == recorded.summary["digest"]
    recording = subprocess.check_output(["zstd", "-dc", "out/recordings/trial-0.pb.zst"])
    assert b"tick 2 ?" in recording and recording.count(b"my goal") >= 3
