"""The radio's rules through real processes. tests/recordings holds them to the second judge."""

import csv
import json
import resource
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD, ROOT

EVERYTHING = (
    "toy.toml",
    "policy=parley",
    'team=[{agents=1, policy="wander"}]',
    "coordinator.policy=relay",
    "coordinator.position=[9, 0]",
    "radio.model=fading",
    "radio.rounds=3",
    "radio.delay=1",
    "radio.capacity=20",
    'faults=[{crash="agents", rate=0.1, down=2}, {kill="coordinator", at=3, back=6}]',
)


def test_every_rule_at_once_is_the_same_in_both_modes_and_verifies(toy_muster):
    expected = toy_muster.json("run", *EVERYTHING, "--mode", "in-process", "--lanes", 1)
    summary = toy_muster.json("run", *EVERYTHING, "--out", "out", "--record", 4)
    assert (summary["digest"], summary["messages"]) == (expected["digest"], expected["messages"])
    assert summary["digest"] == "e31e194b7974a0d7"  # No built-in team pins every rule.
    assert all(summary["messages"]["dropped"][cause] for cause in ("loss", "dead", "congestion"))
    assert toy_muster.json("replay", "out", "--verify")["verified"] == 4


def test_outside_workers_address_talk_and_log(toy_muster, tmp_path):
    schemas = ("-I", ROOT / "proto", "bus.proto", "results.proto")
    subprocess.run(["protoc", f"--python_out={tmp_path}", *schemas], check=True)
    command = json.dumps(
        [sys.executable, shutil.copy(ROOT / "tests/e2e/protocol_worker.py", tmp_path)]
    )
    words = ("toy.toml", "agents=2", f"command={command}", f"coordinator.command={command}")
    toy_muster("run", *words, "radio.rounds=3", "--out", "out", "--record", 1)
    with (tmp_path / "out/trials.csv").open() as table:
        rows = list(csv.DictReader(table))
    assert {(float(row["log.ant_0"]), float(row["log.ant_1"])) for row in rows} == {(0, 1)}
    assert all(int(row["bytes_delivered"]) == 5 * int(row["steps"]) for row in rows)
    toy_muster("replay", "out", "--verify")

    crash = 'faults=[{crash="coordinator", rate=0.1}]'
    refusal = toy_muster("run", *words, crash, code=2).stderr
    assert "coordinator (" in refusal and "`resets`" in refusal


@pytest.mark.skipif(BUILD.name != "build", reason="a sanitizer needs far more address space")
def test_a_crowd_whose_mail_cannot_fit_is_refused_with_an_estimate(muster):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000,) * 2)

    words = ("fire", "policy=claims", "agents=20000", "radio.model=all", "trials=1")
    done = muster("run", *words, "--mode", "in-process", code=2, preexec_fn=limit_memory)
    assert "MiB of memory" in done.stderr
