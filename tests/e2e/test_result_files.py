"""No result is overwritten or lost without a word, and damage is named."""

import itertools
import json
import os
import shutil
import subprocess

import pytest
from conftest import BUILD
from processes import eventually
from result_folders import contents

RUN = ("run", "toy.toml", "--mode", "in-process")
SWEEP = ("sweep", "toy.toml", "agents=2,3")


def test_a_policy_saved_meanwhile_is_kept_and_so_is_the_later_one(toy_muster, tmp_path):
    slow = toy_muster.start(*RUN, "toy.ragged=false", "--pace", 10, "--save", "new/minds")
    eventually((tmp_path / "new").exists)
    (tmp_path / "new/minds").write_text("first")
    slow.expect("is never overwritten")
    assert slow.process.wait() == 1
    assert (tmp_path / "new/minds").read_text() == "first"
    (later,) = (tmp_path / "new").glob("minds.*")
    toy_muster(*RUN, f"load={later}")


@pytest.mark.parametrize("name", ["d", "d/trials.csv", "./d/summary.json", "d/journal/plan.json"])
def test_a_saved_policy_cannot_take_a_name_of_the_results(toy_muster, tmp_path, name):
    assert "need that name" in toy_muster(*RUN, "--out", "d/", "--save", name, code=2).stderr
    assert not (tmp_path / "d").exists()
    toy_muster(*RUN, "--out", "d/", "--save", "d/minds")


@pytest.mark.parametrize("words", [(*RUN, "--record", 1), SWEEP, (*SWEEP, "--shard", "1/1")])
def test_a_write_that_fails_late_fails_the_command_and_loses_nothing(toy_muster, tmp_path, words):
    def finish(folder):
        toy_muster(*words, "--out", folder, "--resume")
        if "--shard" in words:
            toy_muster("merge", folder)
        return contents(tmp_path / folder)

    expected = finish("whole")
    shim = {
        "LD_PRELOAD": str(BUILD / "tests/libfailing_disk.so"),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    for call in itertools.count(1):
        done = subprocess.run(
            toy_muster.command(*words, "--threads", 1, "--out", call),
            cwd=tmp_path,
            env=os.environ | shim | {"FAILING_CALL": str(call)},
            capture_output=True,
            text=True,
        )
        if done.returncode == 0:
            break
        assert (done.returncode, "quota" in done.stderr) == (1, True), done.stderr
        assert finish(str(call)) == expected
    assert call > (4 if "--shard" in words else 12)


def cut_in_a_row(path):
    path.write_bytes(path.read_bytes()[:-9])


def cut_after_a_row(path):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        *itertools.product(
            ["trials.csv", "curve.csv", "cells.csv"], [os.remove, cut_in_a_row, cut_after_a_row]
        ),
        ("scenario.toml", os.remove),
        ("trials.csv", lambda path: shutil.copy(path.parent / "../other/trials.csv", path)),
    ],
)
def test_each_reader_names_the_damage(toy_muster, tmp_path, name, harm):
    toy_muster(*SWEEP, "seed=2", "--out", "other")
    toy_muster(*SWEEP, "--out", "a", "--record", 1)
    harm(tmp_path / "a" / name)
    for words in (("report", "a"), (*SWEEP, "--out", "a", "--resume"), ("merge", "a")):
        said = toy_muster(*words, code=2).stderr
        assert name in said and "damaged" in said
    verify = toy_muster.command("replay", "a", "--cell", 0, "--verify")
    done = subprocess.run(verify, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0 and name in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trials": "many"}, "trials: its value is of the wrong kind"),
        ({"cells": []}, "no cells"),
        ({"identical": [[0, 7]]}, "a cell that it lacks"),
    ],
)
def test_a_damaged_summary_is_named_with_the_member(toy_muster, tmp_path, change, cause):
    summary = toy_muster.json(*SWEEP, "--out", "a")
    (tmp_path / "a/summary.json").write_text(json.dumps(summary | change))
    assert cause in toy_muster("report", "a", code=2).stderr


def test_labels_keep_their_spaces_quotes_and_line_breaks(toy_muster):
    labels = ["a b", "ab", 'a "b",\nc', "ü"]
    levels = ",".join(f"{{label={json.dumps(text)},seed={n}}}" for n, text in enumerate(labels))
    toy_muster("sweep", "toy.toml", f"size={levels}", "--out", "a", "--record", 2)
    for cell in range(len(labels)):
        assert toy_muster.json("replay", "a", "--cell", cell, "--verify")["rows"] == 2


def test_a_merge_gathers_the_fault_logs(toy_muster, tmp_path):
    for shard in "12":
        toy_muster(*SWEEP, "--shard", f"{shard}/2", "--out", shard)
        (tmp_path / shard / "faults.log").write_text(f"a fault in shard {shard}\n")
    toy_muster("merge", "1", "2", "--out", "all")
    toy_muster("merge", "1", "2", "--out", "1")
    for folder in ("all", "1"):
        log = (tmp_path / folder / "faults.log").read_text()
        assert log == "a fault in shard 1\na fault in shard 2\n"


def test_a_reproduction_leaves_findings_that_it_did_not_write(muster, tmp_path):
    words = ("reproduce", "fire-table-6.3", "--out", "a", "--resume")
    (tmp_path / "a").mkdir()
    (tmp_path / "a/findings.md").write_text("mine")
    assert "never overwritten" in muster(*words, code=2).stderr
    (tmp_path / "a/findings.md").unlink()
    first = muster(*words).stdout
    (tmp_path / "a/findings.md").write_text("with my remarks")
    assert muster(*words).stdout == first
    assert (tmp_path / "a/findings.md").read_text() == "with my remarks"
