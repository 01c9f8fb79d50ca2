"""Files that release 0.1.0 wrote, in data/0.1.0, open whole. Nothing there is ever rewritten."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

DOMAINS = pytest.mark.parametrize("domain", ["rover", "fire"])
# The fighters of the fire files fall back on `claims`, whose results have changed. Those of
# the town files fall back on `constrained`.
UNCHANGED = pytest.mark.parametrize("domain", ["rover", "town"])


@pytest.fixture(autouse=True)
def released(tmp_path):
    shutil.copytree(Path(__file__).parent / "data/0.1.0", tmp_path, dirs_exist_ok=True)


def stored_summary(folder):
    return json.loads((folder / "summary.json").read_text())


def numbers(summary):
    return [summary[name] for name in ("trials", "digest", "mean", "ci95", "sd", "agent_steps")]


def assert_same_rows(new, old):
    expected = pd.read_csv(old / "trials.csv", dtype=str).drop(columns="format_version")
    pd.testing.assert_frame_equal(
        pd.read_csv(new / "trials.csv", dtype=str)[expected.columns], expected
    )


@UNCHANGED
@pytest.mark.parametrize("scenario", ["{}.toml", "{}-run/scenario.toml"])
def test_a_scenario_gives_its_old_trials(muster, tmp_path, domain, scenario):
    summary = muster.json("run", scenario.format(domain), "--out", "again")
    assert numbers(summary) == numbers(stored_summary(tmp_path / f"{domain}-run"))
    assert_same_rows(tmp_path / "again", tmp_path / f"{domain}-run")


@UNCHANGED
@pytest.mark.parametrize("folder", ["{}-run", "{}-unfinished"])
def test_a_run_resumes(muster, tmp_path, domain, folder):
    expected = stored_summary(tmp_path / f"{domain}-run")
    folder = folder.format(domain)
    summary = muster.json("run", f"{domain}.toml", "--out", folder, "--resume")
    assert numbers(summary) == numbers(expected)
    assert_same_rows(tmp_path / folder, tmp_path / f"{domain}-run")


@DOMAINS
def test_shards_merge(muster, tmp_path, domain):
    merged = muster.json("merge", f"{domain}-shard-1", f"{domain}-shard-2", "--out", "merged")
    whole = stored_summary(tmp_path / f"{domain}-sweep")
    assert list(map(numbers, merged["cells"])) == list(map(numbers, whole["cells"]))
    assert_same_rows(tmp_path / "merged", tmp_path / f"{domain}-sweep")


@UNCHANGED
@pytest.mark.parametrize("folders", [["{}-shard-1"], ["new", "{}-shard-1"]])
def test_a_new_shard_joins_an_old_one(muster, tmp_path, domain, folders):
    folders = [folder.format(domain) for folder in folders]
    muster("sweep", f"{domain}-shard-1/scenario.toml", "--shard", "2/2", "--out", folders[0])
    merged = muster.json("merge", *folders, "--out", "merged")
    assert merged["digest"] == stored_summary(tmp_path / f"{domain}-sweep")["digest"]
    assert_same_rows(tmp_path / "merged", tmp_path / f"{domain}-sweep")
    assert "bytes_sent" not in merged["cells"][0]["columns"]


def test_a_finished_fire_run_resumes_as_it_was(muster, tmp_path):
    expected = stored_summary(tmp_path / "fire-run")
    summary = muster.json("run", "fire.toml", "--out", "fire-run", "--resume")
    assert numbers(summary) == numbers(expected)


def test_trials_under_other_rules_are_never_mixed(muster):
    words = ("run", "fire-unfinished/scenario.toml", "--out", "fire-unfinished", "--resume")
    assert "under other rules" in muster(*words, code=2).stderr
    words = ("sweep", "fire-shard-1/scenario.toml", "--shard", "2/2", "--out")
    assert "under other rules" in muster(*words, "fire-shard-1", code=2).stderr
    muster(*words, "new")
    refusal = muster("merge", "new", "fire-shard-1", "--out", "merged", code=2).stderr
    assert "0.1.0 began fire-shard-1 under other rules" in refusal


@pytest.mark.parametrize("folder", ["fire-run", "fire-unfinished"])
def test_another_scenario_is_named_by_its_key(muster, folder):
    refusal = muster("run", "fire.toml", "agents=5", "--out", folder, "--resume", code=2).stderr
    assert "agents is 4 there and 5 here" in refusal


@UNCHANGED
def test_a_sweep_gives_its_old_trials(muster, tmp_path, domain):
    muster("sweep", f"{domain}-sweep/scenario.toml", "--out", "again")
    assert_same_rows(tmp_path / "again", tmp_path / f"{domain}-sweep")


@pytest.mark.parametrize(
    "folder", ["rover-run", "fire-run", "rover-sweep", "fire-sweep", "fire-reproduction"]
)
def test_a_report_is_made(muster, tmp_path, folder):
    muster("report", folder)
    assert (tmp_path / folder / "report.html").stat().st_size > 0


@DOMAINS
@pytest.mark.parametrize(("folder", "count"), [(["{}-run"], 2), (["{}-sweep", "--cell=1"], 1)])
def test_recordings_verify_and_play(muster, tmp_path, domain, folder, count):
    words = [word.format(domain) for word in folder]
    assert f"Verified {count} of {count}" in muster("replay", *words, "--verify").stdout
    muster("replay", *words, "--out", "page.html")
    assert (tmp_path / "page.html").stat().st_size > 0


def test_a_recording_with_a_killed_rover_plays(muster, tmp_path):
    muster("replay", "rover-killed")
    assert (tmp_path / "rover-killed/replay.html").stat().st_size > 0
    assert "earlier rules" in muster("replay", "rover-killed", "--verify", code=1).stdout


@pytest.mark.parametrize(
    ("words", "digest"),
    [
        ("rover agents=3 rover.steps=45 policy=evolve load=evolve.policy", "7de844b2c6114fe9"),
        ("rover agents=3 rover.steps=45 policy=gradient load=gradient.policy", "aa818e9d05794fa2"),
        ("fire agents=4 fire.count=3 policy=optimal load=optimal.policy", "628e273692abcefe"),
    ],
)
def test_a_saved_policy_acts_as_it_did(muster, words, digest):
    assert muster.in_process_digest(*words.split(), "trials=3") == digest
