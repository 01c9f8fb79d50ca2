"""Real processes, killed and stopped with real signals."""

import contextlib
import csv
import os
import random
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from gate import Gate
from processes import eventually, is_gone

HERD = ("toy.toml", "policy=herd", "toy.ragged=false")
# With a gate, the run waits before tick 2.
PAUSE = "faults=[{kill=0, at=1, back=2}]"


@pytest.mark.parametrize("at", [0, 10, 19])
@pytest.mark.parametrize("back", ["", ", back=20"])
def test_the_coordinator_is_killed_as_planned(toy_muster, at, back):
    words = (*HERD, f'faults=[{{kill="coordinator", at={at}{back}}}]')
    assert toy_muster.json("run", *words, "--lanes", 4)["digest"] == toy_muster.in_process_digest(
        *words
    )
    assert toy_muster.in_process_digest(*words) != toy_muster.in_process_digest(*HERD)


def test_the_log_does_not_grow_with_the_batches(toy_muster):
    log = toy_muster("run", *HERD, "faults=[{kill=1, at=2, back=4}]", "--lanes", 1).stderr
    assert log.count("as planned") == 2


@pytest.mark.parametrize("fault", ["kill=1", "cut=[[0]]"])
def test_a_fault_after_the_last_tick_gets_a_warning(toy_muster, fault):
    def log(at):
        return toy_muster(
            "run", *HERD, f"faults=[{{{fault}, at={at}}}]", "--mode=in-process"
        ).stderr

    assert "planned for tick 20 never happened" in log(20)
    assert "never happened" not in log(19)


def test_a_planned_kill_is_a_real_one(muster):
    kills = '{kill=0, at=3, back=4}, {kill="coordinator", at=5, back=15}, {kill=0, at=15, back=16}'
    words = ("fire", "trials=4", f"faults=[{kills}]")
    gate = Gate(muster, starts=(1, 2))
    run = muster.start("run", *words, gate.team, "--json")
    with gate.holding():
        first = run.worker("coordinator")
    run.expect("restarting coordinator at tick 15")
    with gate.holding():
        assert is_gone(first)
        assert run.worker("coordinator").pid != first.pid
    assert run.finish()["digest"] == muster.in_process_digest(*words)


@pytest.mark.parametrize(
    "victim",
    [("--worker", "ant_1"), ("--worker", "coordinator"), ("world",), ("agent", "--launched")],
    ids=" ".join,
)
def test_an_unplanned_kill_changes_nothing(toy_muster, tmp_path, victim):
    gate = Gate(toy_muster)
    run = toy_muster.start("run", *HERD, PAUSE, gate.team, "--json", "--out", "out")
    with gate.holding():
        run.find(*victim).kill()
        news = run.expect("starting it again").split("] ", 1)[1]
    summary = run.finish()
    assert summary["digest"] == toy_muster.in_process_digest(*HERD, PAUSE)
    assert summary["retries"] == 1
    kept = (tmp_path / "out/faults.log").read_text()
    assert f"Z {news}" in kept and "as planned" not in kept


@pytest.mark.parametrize("tick", [-1, 0, 10, 19], ids=["handshake", "first", "middle", "last"])
def test_the_coordinator_crashes_once(toy_muster, tmp_path, tick):
    crash = (f"toy.crash_at={tick}", f"toy.crash_once={tmp_path / 'crashed'}")
    done = toy_muster("run", *HERD, *crash, "--json")
    assert "coordinator died of signal 9" in done.stderr
    assert toy_muster.in_process_digest(*HERD) in done.stdout


def test_a_stopped_process_is_named_and_waited_for(toy_muster):
    words = (*HERD, PAUSE, "rejoin_s=0")
    gate = Gate(toy_muster)
    run = toy_muster.start("run", *words, gate.team, "--json")
    with gate.holding():
        frozen = run.worker("ant_1")
        frozen.suspend()
    assert f"ant_1 (process {frozen.pid} on" in run.expect("is stopped")
    frozen.resume()
    summary = run.finish()
    assert (summary["digest"], summary["retries"]) == (toy_muster.in_process_digest(*words), 0)


def test_a_stopped_world_is_named_and_waited_for(toy_muster):
    gate = Gate(toy_muster)
    run = toy_muster.start("run", *HERD, PAUSE, gate.team, "--json")
    with gate.holding():
        world = run.find("world")
        world.suspend()
    run.expect(f"the world (process {world.pid} is stopped)")
    world.resume()
    assert run.finish()["digest"] == toy_muster.in_process_digest(*HERD, PAUSE)


def test_a_planned_kill_does_not_hide_a_crash_that_repeats(toy_muster):
    words = ("toy.toml", "toy.mischief=crash", "faults=[{kill=1, at=1, back=2}]")
    assert "at tick 3, 3 times in a row" in toy_muster("run", *words, code=1).stderr


def test_continue_goes_on_without_an_agent_and_the_run_replays(toy_muster, tmp_path):
    pauses = "faults=[{kill=0, at=1, back=2}, {kill=0, at=9, back=10}]"
    words = (*HERD, pauses, "on_fault=continue", "deadline_ms=300", "--out", "out", "--record", 2)
    gate = Gate(toy_muster, starts=(1, 2))
    run = toy_muster.start("run", *words, gate.team, "--json")
    with gate.holding():
        frozen = run.worker("ant_1")
        frozen.suspend()
    run.expect("missed the deadline")
    with gate.holding():
        frozen.resume()
        run.expect("ant_1 is back")
        run.worker("coordinator").kill()
        run.expect("going on without it until it is back")
    assert run.finish(code=3)["degraded"] == 6
    with (tmp_path / "out/trials.csv").open() as rows:
        assert {row["status"] for row in csv.DictReader(rows)} == {"degraded"}
    toy_muster("replay", "out", "--verify")


def test_continue_logs_a_return_that_misses_no_deadline(toy_muster):
    pauses = "faults=[{kill=0, at=1, back=2}]"
    gate = Gate(toy_muster)
    words = (*HERD, pauses, "on_fault=continue", "deadline_ms=600000")
    run = toy_muster.start("run", *words, gate.team, "--json")
    with gate.holding():
        run.worker("coordinator").kill()
        run.expect("going on without it until it is back")
        run.expect("coordinator is back at tick 2")
    assert run.finish(code=3)["degraded"] == 6


ROGUE = """
import os, sys, zmq
socket = zmq.Context().socket(zmq.DEALER)
socket.connect(os.environ["MUSTER_ENDPOINT"])
ticket = int(os.environ["MUSTER_TICKET"]).to_bytes(8, "little")
# ToWorld{protocol: 1, ticket, hello: {}}
socket.send(b"\\x08\\x01\\x11" + ticket + b"\\x1a\\x00")
socket.recv()
socket.send(bytes(int(sys.argv[1])))
while True:
    socket.recv()
"""


@pytest.mark.parametrize(("size", "message"), [(9, "not a ToWorld"), (2**26 + 1, "64 MiB")])
def test_rubbish_from_an_agent_is_named(toy_muster, tmp_path, size, message):
    (tmp_path / "rogue.py").write_text(ROGUE)
    team = f'team=[{{agents=1, command=["{sys.executable}", "rogue.py", "{size}"]}}]'
    error = toy_muster("run", "toy.toml", team, code=1).stderr.splitlines()[-1]
    assert "ant_0" in error and message in error


def kill_at_random(run, table, kills, chooser):
    """Kills up to that many before the run ends. Returns how many, and every process seen."""

    def rows():
        return table.read_text().count("\n") if table.exists() else 0

    def ended():
        return run.process.poll() is not None

    killed, seen = 0, set()
    while killed < kills and not ended():
        # A finished batch between kills keeps them from being three in a row.
        before = rows()
        eventually(lambda before=before: rows() > before + 1 or ended())
        with contextlib.suppress(psutil.NoSuchProcess):
            if processes := [process for process in run.descendants() if not is_gone(process)]:
                seen.update(processes)
                chooser.choice(processes).kill()
                killed += 1
    return killed, seen


@pytest.mark.timeout(0)
def test_soak(toy_muster, tmp_path):
    """Kills processes at random. `./dev soak` raises MUSTER_KILLS to 1,000."""
    kills = int(os.environ.get("MUSTER_KILLS", 20))
    chooser = random.Random(1)
    words = (*HERD, f"trials={12 * kills}")
    expected = toy_muster.in_process_digest(*words)
    retries = 0
    while kills > 0:  # A run that outpaces the kills is followed by another.
        out = Path(tempfile.mkdtemp(dir=tmp_path))
        run = toy_muster.start("run", *words, "--json", "--lanes", 2, "--out", out, "--pace", 2000)
        run.read_log_in_background()
        killed, seen = kill_at_random(run, out / "trials.csv", kills, chooser)
        summary = run.finish()
        assert summary["digest"] == expected
        assert all(map(is_gone, seen))
        kills -= killed
        retries += summary["retries"]
    assert retries > 0
