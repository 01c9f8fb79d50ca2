import json
import os
import pty
import shutil
import subprocess

import pandas
import pytest
from processes import eventually
from result_folders import contents, disk_of, write_map
from scipy import stats

RUN = ("run", "toy.toml", "--mode", "in-process")
FIRE = ("run", "--mode", "in-process", "fire", "trials=20")


def test_the_summary_agrees_with_the_rows_and_with_scipy(toy_muster, tmp_path):
    summary = toy_muster.json(*RUN, "trials=50", "radio.loss=0.3", "--out", "a")
    assert summary == json.loads((tmp_path / "a/summary.json").read_text())
    rows = pandas.read_csv(tmp_path / "a/trials.csv")
    assert list(rows.trial) == list(range(50))
    assert set(rows.status) == {"ok"}
    assert set(rows.format_version) == {summary["format_version"]}
    assert summary["mean"] == pytest.approx(rows.distance.mean())
    assert summary["ci95"] == pytest.approx(
        stats.ttest_1samp(rows.distance, 0).confidence_interval()
    )
    assert summary["agent_steps"] == 4 * rows.steps.sum()
    assert summary["messages"]["dropped"]["loss"] == rows.dropped_loss.sum() > 0


def test_the_curve_has_intervals_and_counts_ended_trials_as_zero(muster, toy_muster, tmp_path):
    summary = muster.json(*FIRE, "--out", "ragged")
    curve = pandas.read_csv(tmp_path / "ragged/curve.csv")
    assert curve["mean"].sum() == pytest.approx(summary["mean"])
    summary = toy_muster.json(*RUN, "toy.ragged=false", "--out", "even")
    last = pandas.read_csv(tmp_path / "even/curve.csv").iloc[-1]
    assert [last.tick, last.low, last.high] == pytest.approx([19, *summary["ci95"]])


def test_bytes_and_messages_are_columns_of_rows_and_cells(muster, tmp_path):
    words = ("fire", "policy=claims", "radio.capacity=0,40", "trials=4", "--out", "a")
    summary = muster.json("sweep", *words)
    rows = pandas.read_csv(tmp_path / "a/trials.csv").groupby("radio.capacity")
    cells = pandas.read_csv(tmp_path / "a/cells.csv")
    for name in ("messages_sent", "bytes_sent", "bytes_delivered", "dropped_congestion"):
        assert list(cells[name]) == list(rows[name].mean()) != [0, 0]
        assert list(cells[name]) == [cell["columns"][name]["mean"] for cell in summary["cells"]]
    assert summary["cells"][0]["messages"]["bytes_sent"] == rows.bytes_sent.sum()[0]


def test_an_outage_is_named_with_its_fallback_and_its_share_of_the_ticks(muster, tmp_path):
    text = muster("run", "fire-outage", "trials=9", "--mode", "in-process", "--out", "a").stdout
    steps = pandas.read_csv(tmp_path / "a/trials.csv").steps
    share = (steps.clip(5, 15) - 5).sum() / steps.sum()
    assert "kill coordinator at tick 5, back at tick 15" in text
    assert f"In {100 * share:.3g}% of the ticks there were no orders" in text
    assert "fell back on claims" in text


def test_one_trial_has_no_interval(toy_muster):
    assert toy_muster.json(*RUN, "trials=1")["ci95"] == [None, None]
    assert "nan" not in toy_muster(*RUN, "trials=1").stdout


def test_the_text_names_the_setting_and_warns_of_a_lower_bound(muster):
    text = muster(*FIRE, "policy=collaborative", "fire.max_steps=3").stdout
    for part in ("setting local", "95% interval", "delivered", "20 trials reached", "lower bound"):
        assert part in text
    assert "lower bound" not in muster(*FIRE).stdout


def test_the_scenario_reruns_from_anywhere_without_its_map(muster, tmp_path):
    write_map(tmp_path / "my city.map")
    first = muster.json(*FIRE, "fire.map=my city.map", "fire.count=2", "--out", "a")
    assert list(first["files"]) == ["my city.map"]
    (tmp_path / "my city.map").unlink()
    shutil.move(tmp_path / "a", tmp_path / "moved")
    again = muster.json("run", "moved/scenario.toml", "--mode", "in-process")
    assert (again["digest"], again["identity"]) == (first["digest"], first["identity"])


def test_saved_minds_load_and_travel_with_the_results(toy_muster, tmp_path):
    fresh = toy_muster.json(*RUN, "--save", "new/minds")
    assert "nothing is overwritten" in toy_muster(*RUN, "--save", "new/minds", code=2).stderr
    loaded = toy_muster.json(*RUN, "load=new/minds", "--out", "a")
    shutil.rmtree(tmp_path / "new")
    again = toy_muster.json("run", "a/scenario.toml", "--mode", "in-process")
    assert again["digest"] == loaded["digest"] != fresh["digest"]


def test_nothing_is_overwritten(toy_muster, tmp_path):
    first = toy_muster.json(*RUN, "--out", "a")
    before = contents(tmp_path / "a")
    assert "never overwritten" in toy_muster(*RUN, "--out", "a", code=2).stderr
    assert "another scenario" in toy_muster(*RUN, "seed=2", "--out", "a", "--resume", code=2).stderr
    assert toy_muster.json(*RUN, "--out", "a", "--resume") == first
    assert contents(tmp_path / "a") == before
    (tmp_path / "trials.csv").write_text("mine")
    assert "trials.csv exists" in toy_muster(*RUN, "--out", ".", "--resume", code=2).stderr
    assert (tmp_path / "trials.csv").read_text() == "mine"


def test_a_run_that_fails_before_any_trial_leaves_its_folder_free(toy_muster):
    toy_muster(*RUN, "toy.mischief=throw", "--out", "a", code=1)
    toy_muster(*RUN, "--out", "a")


@pytest.mark.parametrize("mode", ["in-process", "processes"])
def test_a_killed_run_resumes_and_a_running_one_keeps_its_folder(toy_muster, tmp_path, mode):
    words = (*RUN, "trials=2000")
    slowly = ("--lanes", 4, "--pace", 200)
    running = toy_muster.start(
        "run", "toy.toml", "trials=2000", "--mode", mode, *slowly, "--out", "a"
    )
    running.expect("of 2000 trials")
    eventually(lambda: (tmp_path / "a/trials.csv").read_text().count("\n") > 1)
    assert "in use" in toy_muster(*words, "--out", "a", "--resume", code=2).stderr
    running.close()
    assert 0 < len(pandas.read_csv(tmp_path / "a/trials.csv")) < 2000
    assert "--resume" in toy_muster(*words, "--out", "a", code=2).stderr
    refusal = toy_muster(*words, "agents=5", "--out", "a", "--resume", code=2).stderr
    assert "agents is 4 there and 5 here" in refusal
    toy_muster(*words, "--out", "a", "--resume", "--save", "late")
    toy_muster(*words, "--out", "b", "--save", "early")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert (tmp_path / "late").read_bytes() == (tmp_path / "early").read_bytes()
    assert not (tmp_path / "a/journal").exists()


def test_a_full_disk_loses_nothing(toy_muster, tmp_path):
    words = (*RUN, "trials=500", "--resume", "--out")
    for size in (100, 5000, 30001):
        assert "cannot write a/" in toy_muster(*words, "a", code=1, **disk_of(size)).stderr
    toy_muster(*words, "a")
    toy_muster(*words, "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_resume_refuses_a_changed_map(muster, tmp_path):
    write_map(tmp_path / "city.map")
    words = (*FIRE, "trials=500", "fire.map=city.map", "fire.count=2", "--out", "a", "--resume")
    muster(*words, code=1, **disk_of(8000))
    write_map(tmp_path / "city.map", block=".")
    assert "fire.map is" in muster(*words, code=2).stderr
    write_map(tmp_path / "city.map")
    muster(*words)
    write_map(tmp_path / "city.map", block=".")
    assert "city.map has changed" in muster(*words, code=2).stderr


def test_a_terminal_gets_a_bar_that_is_erased(toy_muster, tmp_path):
    ours, theirs = pty.openpty()
    command = toy_muster.command(*RUN, "trials=2", "--lanes", 1, "--threads", 1, "--pace", 50)
    subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=theirs, check=True)
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert b"run [#" in shown
    assert shown.endswith(b"\r\x1b[K")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--resume"], "--resume needs --out"),
        (["--record", "1"], "--record needs --out"),
        (["--out", "toy.toml"], "as a folder"),
        (["--pace", "0"], "above 0"),
        (["--save", "toy.toml/minds"], "cannot write in"),
        (["policy=herd", "--save", "minds"], "nothing to save"),
    ],
)
def test_bad_options(toy_muster, words, message):
    assert message in toy_muster(*RUN, *words, code=2).stderr


def test_degraded_trials_give_exit_code_3(toy_muster, tmp_path):
    words = ("toy.toml", "on_fault=continue", "toy.mischief=crash", "--mode", "processes")
    assert "Degraded: 6 trials" in toy_muster("run", *words, "--out", "a", code=3).stdout
    assert set(pandas.read_csv(tmp_path / "a/trials.csv").status) == {"degraded"}
    toy_muster("sweep", *words, "--shard", "1/1", "--out", "b", code=3)
    assert toy_muster.json("merge", "b", code=3)["degraded"] == 6
