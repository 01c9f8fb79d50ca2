import resource
import shutil
import subprocess
from pathlib import Path

import pandas
import pytest
from processes import eventually

# Written by the first release. Never make it again: every later release must open it.
FORMAT_1 = Path(__file__).parent / "data" / "toy-format-1.pb.zst"
IN_PROCESS = ("--mode", "in-process", "--threads", 1)


@pytest.fixture
def run(toy_muster, tmp_path):
    toy_muster("run", "toy.toml", "radio.loss=0.3", "--out", "run", "--record", 3, *IN_PROCESS)
    return tmp_path / "run"


def test_the_first_trials_are_kept_and_verify(toy_muster, run):
    summary = toy_muster.json("replay", run, "--verify")
    rows = pandas.read_csv(run / "trials.csv").head(3)
    assert (summary["ok"], summary["recordings"], summary["rows"]) == (True, 3, 3)
    assert summary["ticks"] == rows.steps.sum()
    assert summary["deliveries"] == rows.filter(regex="messages_delivered|dropped").sum().sum()
    assert not (run / "replay.html").exists()


def test_processes_record_what_the_in_process_mode_does(toy_muster, tmp_path):
    words = ["policy=herd", "radio.loss=0.3", 'faults=[{kill="coordinator", at=2, back=6}]']
    plain = []
    for mode in ("in-process", "processes"):
        toy_muster("run", "toy.toml", *words, "--out", mode, "--record", 2, "--mode", mode)
        toy_muster("replay", mode, "--verify")
        plain.append(unpacked(tmp_path / mode / "recordings/trial-1.pb.zst"))
    assert plain[0] == plain[1]


def has_ticks(program, recording):
    words = program.command("replay", recording, "--verify")
    return subprocess.run(words, capture_output=True).returncode == 0


def test_a_retried_trial_is_recorded_from_its_start(toy_muster, tmp_path):
    words = ["run", "toy.toml", "toy.ticks=100", "toy.ragged=false", "trials=2", "--record", 2]
    toy_muster(*words, "--out", "calm", *IN_PROCESS)
    running = toy_muster.start(*words, "--out", "shaken", "--pace", 50, "--json")
    recording = tmp_path / "shaken/recordings/trial-0.pb.zst"
    eventually(recording.exists)
    running.worker("ant_1").kill()
    assert running.finish()["retries"] == 1
    assert unpacked(recording) == unpacked(tmp_path / "calm/recordings/trial-0.pb.zst")


def test_a_killed_run_opens_and_then_resumes(toy_muster, tmp_path):
    words = ["run", "toy.toml", "toy.ticks=9000", "trials=2", "--record", 2, "--out", "run"]
    running = toy_muster.start(*words, "--pace", 50, *IN_PROCESS)
    eventually(lambda: has_ticks(toy_muster, tmp_path / "run"))
    running.close()
    assert len(toy_muster.json("replay", "run", "--verify")["cut_short"]) == 2
    toy_muster(*words, "--resume", *IN_PROCESS)
    summary = toy_muster.json("replay", "run", "--verify")
    assert (summary["rows"], summary["cut_short"]) == (2, [])


def test_hundreds_of_trials_at_once_need_few_open_files(toy_muster):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))

    words = ["trials=400", "--lanes", 400, "--record", 400, "--out", "run", *IN_PROCESS]
    toy_muster("run", "toy.toml", *words, preexec_fn=few_files)
    assert toy_muster.json("replay", "run", "--verify", preexec_fn=few_files)["verified"] == 400


def test_a_recording_needs_no_other_file(muster, tmp_path):
    (tmp_path / "city.map").write_text("type octile\nheight 3\nwidth 4\nmap\n@@@@\n....\n@@@@\n")
    words = ["fire.map=city.map", "fire.count=2", "trials=1", "--out", "run", "--record", 1]
    muster("run", "fire", *words, *IN_PROCESS)
    (tmp_path / "run/recordings/trial-0.pb.zst").rename(tmp_path / "alone.pb.zst")
    shutil.rmtree(tmp_path / "run")
    (tmp_path / "city.map").unlink()
    assert "Verified 1 of 1" in muster("replay", "alone.pb.zst", "--verify").stdout
    assert muster("replay", "alone.pb.zst").stdout == "replay.html\n"


def unpacked(path):
    return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout


def test_standard_tools_read_it_by_the_schema_inside(run, tmp_path):
    def protoc(*words):
        done = subprocess.run(["protoc", *words], input=plain, capture_output=True, check=True)
        return done.stdout.decode()

    def delimited(start):
        size, shift = 0, 0
        while plain[start] >= 0x80:
            size, shift, start = size | (plain[start] & 0x7F) << shift, shift + 7, start + 1
        return start + 1, start + 1 + (size | plain[start] << shift)

    plain = unpacked(run / "recordings/trial-2.pb.zst")
    header, _ = delimited(1)
    _, after_version = delimited(header + 3)
    (tmp_path / "schema").write_bytes(plain[slice(*delimited(after_version + 1))])
    text = protoc(f"--descriptor_set_in={tmp_path}/schema", "--decode=muster.wire.Recording")
    assert "format: 2" in text and "radio.loss = 0.3" in text
    assert text.count("ticks {") == pandas.read_csv(run / "trials.csv").steps[2]


def test_format_1_still_opens(toy_muster, tmp_path):
    summary = toy_muster.json("replay", FORMAT_1, "--verify")
    assert (summary["ok"], summary["ticks"], summary["cut_short"]) == (True, 8, [])
    toy_muster("replay", FORMAT_1, "--out", "old.html")
    assert (tmp_path / "old.html").exists()


def test_a_sound_recording_of_another_run_fails_against_the_rows(toy_muster, run, tmp_path):
    toy_muster("run", "toy.toml", "seed=9", "--out", "other", "--record", 2, *IN_PROCESS)
    shutil.copy(tmp_path / "other/recordings/trial-1.pb.zst", run / "recordings")
    said = toy_muster("replay", run, "--verify", code=1).stdout
    assert "trial-1.pb.zst comes to" in said and "Verified 2 of 3" in said
    assert "another scenario" in toy_muster("replay", run, code=2).stderr


def test_a_recording_copied_over_another_is_refused(toy_muster, run):
    shutil.copy(run / "recordings/trial-0.pb.zst", run / "recordings/trial-1.pb.zst")
    said = toy_muster("replay", run, "--verify", code=1).stdout
    assert "trial-1.pb.zst holds trial 0" in said and "Verified 2 of 3" in said
    assert "trial-1.pb.zst holds trial 0" in toy_muster("replay", run, code=2).stderr


def test_an_edited_result_fails_and_a_resaved_one_passes(toy_muster, run):
    rows = pandas.read_csv(run / "trials.csv", dtype={"digest": str})
    rows.to_csv(
        run / "trials.csv", index=False, encoding="utf-8-sig", lineterminator="\r\n", quoting=1
    )
    assert toy_muster.json("replay", run, "--verify")["rows"] == 3
    rows.loc[1, "distance"] *= 0.99
    rows.to_csv(run / "trials.csv", index=False)
    assert "trial-1.pb.zst comes to" in toy_muster("replay", run, "--verify", code=1).stdout


def test_a_row_that_is_gone_fails(toy_muster, run):
    lines = (run / "trials.csv").read_text().splitlines(keepends=True)
    (run / "trials.csv").write_text("".join(lines[:2] + lines[3:]))
    said = toy_muster("replay", run, "--verify", code=1).stdout
    assert "trial-1.pb.zst has no readable row" in said


def test_one_damaged_file_does_not_hide_the_others(toy_muster, run):
    (run / "recordings/trial-0.pb.zst").write_bytes(b"not a recording")
    cut = run / "recordings/trial-2.pb.zst"
    cut.write_bytes(cut.read_bytes()[:-200])
    summary = toy_muster.json("replay", run, "--verify", code=1)
    assert [Path(failure["file"]).name for failure in summary["failures"]] == ["trial-0.pb.zst"]
    assert [short["file"] for short in summary["cut_short"]] == [str(cut)]
    toy_muster("replay", run, "--trial", 1, "--trial", 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("replay nowhere", "no folder or file nowhere"),
        ("replay .", "--record N"),
        ("replay run/trials.csv", "no recording"),
        ("replay run --trial 5", "no recording of trial 5"),
        ("replay run --trial first", "--trial first"),
        ("replay run --from 500", "from tick 500"),
        ("replay run --verify --from 3", "--verify writes no page"),
        ("replay run --out run/trials.csv", "must end in .html"),
        ("report run --out nowhere/report.html", "no such folder"),
        ("report .", "holds no results"),
    ],
)
def test_bad_input_is_named(toy_muster, run, words, cause):
    assert cause in toy_muster(*words.split(), code=2).stderr
    assert not list(run.parent.rglob("*.html"))


def test_a_damaged_summary_is_named(toy_muster, run):
    (run / "summary.json").write_text('{"format_version": 1, "kind": "sweep", "cells": 3}')
    assert "summary.json" in toy_muster("report", run, code=2).stderr


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (("fire", "policy=dispatcher"), b"order for fighter_0"),
        (("fire", "policy=constrained"), b"fights ["),
        (("rover", "policy=assign", "rover.steps=5"), b"order for rover_0"),
    ],
)
def test_built_in_policies_annotate_a_recorded_trial(muster, tmp_path, words, text):
    words = (*words, "agents=3", "trials=1")
    recorded = muster.json("run", *words, "--out", "run", "--record", 1, *IN_PROCESS)
    assert recorded["digest"] == muster.in_process_digest(*words)
    path = tmp_path / "run/recordings/trial-0.pb.zst"
    assert text in subprocess.check_output(["zstd", "-dc", path])
