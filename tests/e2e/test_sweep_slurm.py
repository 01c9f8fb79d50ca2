import json
import os
import shutil
import subprocess

import pytest
from gate import Gate
from processes import eventually
from result_folders import contents, disk_of

pytestmark = pytest.mark.cluster

SWEEP = (
    "sweep",
    "toy.toml",
    "agents=2,5",
    "policy=wander,herd",
    "trials=90",
    "--compare",
    "agents",
)
# Neither a shell nor Slurm's file name patterns may read it.
OUT = "my $results 100%j"


def test_an_array_runs_the_shards_and_merges_them(toy_muster, tmp_path, slurm):
    options = ("--slurm", "--shards", 2, "--sbatch=--comment=two words", "--mode", "in-process")
    jobs = toy_muster.json(*SWEEP, *options, "--out", OUT, "--record", 1, env=slurm)
    assert jobs["shards"] == [1, 2]
    show = ["scontrol", "show", "job", jobs["merge_job"]]
    assert "Comment=two words" in subprocess.check_output(show, env=slurm, text=True)
    eventually((tmp_path / OUT / "summary.json").exists)
    toy_muster(*SWEEP, "--out", "whole")
    assert contents(tmp_path / OUT) == contents(tmp_path / "whole")
    assert len(list((tmp_path / OUT).glob("slurm/shard-*.log"))) == 2
    assert toy_muster.json("replay", OUT, "--cell", 1, "--verify")["rows"] == 1


def test_resume_submits_only_what_is_unfinished(toy_muster, tmp_path, slurm):
    submit = (*SWEEP, "--slurm", "--shards", 3, "--out", "a")
    refusal = toy_muster(*submit, "--sbatch=--partition=none", env=slurm, code=1).stderr
    assert "invalid partition" in refusal
    toy_muster(*SWEEP, "--shard", "1/3", "--out", "a", code=1, **disk_of(3000))
    toy_muster(*SWEEP, "--shard", "2/3", "--out", "a")
    assert "--resume" in toy_muster(*submit, env=slurm, code=2).stderr
    assert toy_muster.json(*submit, "--resume", env=slurm)["shards"] == [1, 3]
    eventually((tmp_path / "a/summary.json").exists)
    toy_muster(*SWEEP, "--out", "whole")
    assert contents(tmp_path / "a") == contents(tmp_path / "whole")


def ask(slurm, *command):
    return subprocess.check_output(command, env=slurm, text=True)


def test_a_throttle_holds_for_the_array_alone(toy_muster, slurm):
    submit = (*SWEEP, "--slurm", "--shards", 3, "--out", "a", "--sbatch=--hold", "--resume")
    assert "1-3, not 1-9" in toy_muster(*submit, "--sbatch=-a1-9%1", env=slurm, code=2).stderr
    jobs = toy_muster.json(*submit, "--sbatch=--array=1-3%1", "--sbatch=--quiet", env=slurm)
    assert "ArrayTaskThrottle=1" in ask(slurm, "scontrol", "show", "job", jobs["array_job"])
    merge = ask(slurm, "scontrol", "show", "job", jobs["merge_job"])
    assert "ArrayTaskId" not in merge and f"afterany:{jobs['array_job']}" in merge
    assert "still queued" in toy_muster(*submit, env=slurm, code=2).stderr
    ask(slurm, "scancel", jobs["merge_job"], jobs["array_job"])


def test_an_array_is_cancelled_if_its_merge_is_refused(toy_muster, tmp_path, slurm):
    (tmp_path / "sbatch").write_text(
        f'#!/bin/sh\ncase "$*" in *muster-merge*) exit 1;; esac\nexec {shutil.which("sbatch")} "$@"'
    )
    (tmp_path / "sbatch").chmod(0o700)
    words = (*SWEEP, "--slurm", "--shards", 2, "--out", "a", "--sbatch=--hold")
    refusal = toy_muster(*words, env=slurm | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}, code=1)
    assert "cancelled the array" in refusal.stderr
    assert str(tmp_path) not in ask(slurm, "squeue", "--format=%o")


@pytest.mark.parametrize(
    "interrupt",
    [("scontrol", "requeue"), ("scancel", "--batch", "--signal=USR1")],
    ids=["pre-empted", "out of time"],
)
def test_an_interrupted_shard_resumes_by_itself(toy_muster, tmp_path, slurm, interrupt):
    gate = Gate(toy_muster, starts=(2,))  # In the second batch.
    words = (
        "sweep",
        "toy.toml",
        "policy=herd",
        "trials=4",
        "faults=[{kill=0, at=1, back=2}]",
        "seed=1,2",
    )
    options = ("--slurm", "--shards", 1, "--mode", "processes", "--lanes", 2, "--out", "a")
    task = toy_muster.json(*words, gate.team, *options, env=slurm)["array_job"] + "_1"
    with gate.holding():
        ask(slurm, *interrupt, task)
        eventually(lambda: "PENDING" in ask(slurm, "squeue", "--job", task, "--format=%T"))
    eventually((tmp_path / "a/summary.json").exists, seconds=120)
    resumed = json.loads((tmp_path / "a/summary.json").read_text())["cells"]
    assert [cell["digest"] for cell in resumed] == [
        cell["digest"] for cell in toy_muster.json(*words)["cells"]
    ]
