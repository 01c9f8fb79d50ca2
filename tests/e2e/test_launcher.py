"""However a run ends, nothing of it stays behind."""

import json
import os
import pty
import resource
import signal
import stat
import subprocess

import pytest
from processes import eventually, is_gone

ENDLESS = ("run", "toy.toml", "policy=herd", "toy.ticks=100000000", "trials=1", "--pace", 200)


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    """Where runs put their socket folders."""
    folder = tmp_path_factory.mktemp("t")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def left_in(scratch):
    # The thread sanitizer makes and unlinks a file as a process starts; a kill can fall between.
    return [path for path in scratch.iterdir() if not path.name.startswith("tsan.rodata.")]


def start_endless(toy_muster, *words):
    run = toy_muster.start(*ENDLESS, *words)
    for name in ("ant_0", "ant_1", "ant_2", "ant_3", "coordinator"):
        run.worker(name)
    return run, run.descendants()


def test_each_agent_is_a_process_and_the_socket_is_private(toy_muster, scratch):
    run, processes = start_endless(toy_muster)
    assert len(processes) == 10  # The world, two hosts with their reapers, and five workers.
    (folder,) = left_in(scratch)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_nothing(toy_muster, scratch, number):
    run, processes = start_endless(toy_muster)
    run.worker("ant_2").suspend()
    run.process.send_signal(number)
    run.finish(code=1)
    assert "interrupted" in run.log
    assert all(map(is_gone, processes))
    assert not left_in(scratch)


def test_an_interrupt_removes_a_socket_that_the_user_named(toy_muster, tmp_path):
    run, _ = start_endless(toy_muster, "--bind", "ipc://named.socket")
    assert (tmp_path / "named.socket").is_socket()
    run.process.terminate()
    run.finish(code=1)
    assert not (tmp_path / "named.socket").exists()


def test_no_process_outlives_a_killed_launcher(toy_muster, scratch):
    run, processes = start_endless(toy_muster)
    run.worker("ant_2").suspend()
    run.process.kill()
    assert eventually(lambda: all(map(is_gone, processes)))


@pytest.mark.parametrize(
    ("mischief", "code", "message"),
    [
        ("none", 0, ""),
        ("throw", 1, "ant_1 at tick 3 of trial 0 failed: the ant gave up"),
        ("nan", 1, "ant_1 at tick 3 of trial 0: its action holds NaN"),
        ("leap", 1, "illegal action [5] for ant_1"),
        ("shout", 1, "over the limit of 64 KiB"),
        ("crash", 1, "ant_1 died of signal 9 (Killed) at tick 3, 3 times in a row"),
    ],
)
def test_success_and_failure_leave_nothing(toy_muster, scratch, mischief, code, message):
    # Every child holds the pipe of standard error, so its end shows that they are all gone.
    assert message in toy_muster("run", "toy.toml", f"toy.mischief={mischief}", code=code).stderr
    assert not left_in(scratch)


def test_a_killed_host_takes_along_what_its_workers_started(toy_muster):
    script = 'sleep 600 & exec "$0" agent --worker "$MUSTER_NAME"'
    command = json.dumps(["sh", "-c", script, str(toy_muster.path)])
    run, _ = start_endless(toy_muster, f"team=[{{agents=1, command={command}}}]")
    sleeper = eventually(lambda: run.find("sleep", "600"))
    run.find("agent", "--launched").kill()
    assert eventually(lambda: is_gone(sleeper))


def test_a_long_tmpdir_serves(toy_muster, scratch, monkeypatch):
    long = scratch / ("x" * 120)
    long.mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    assert toy_muster.json("run", "toy.toml")["digest"] == toy_muster.in_process_digest("toy.toml")
    assert not left_in(long)


def test_two_runs_at_once_do_not_meet(toy_muster, scratch):
    start_endless(toy_muster)
    expected = toy_muster.in_process_digest("toy.toml")
    runs = [toy_muster.start("run", "toy.toml", "--json", "--lanes", 1) for _ in range(3)]
    assert [run.finish()["digest"] for run in runs] == [expected] * 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fire", "agnets=3"], "did you mean agents"),
        (["fire", "agents=0"], "agents = 0"),
        (["fire", "agents=4097"], "limit of 4096 agent processes"),
        (["fire", "radio.loss=1.5"], "radio.loss = 1.5"),
        (["fire", "fire.explore=nan"], "fire.explore = nan"),
        (["fire", "fire.positions=[[2,2]]"], "road"),
        (["missing.toml"], "missing.toml"),
        (["fier"], 'did you mean "fire"'),
        (["fire", "--lanes", "0"], "--lanes 0"),
        (["fire", "--mode", "in-process", "--hosts", "a"], "--hosts"),
    ],
)
def test_bad_input_is_named(muster, words, message):
    assert message in muster("run", *words, code=2).stderr


def test_a_low_limit_on_open_files_is_named(muster):
    def limit(soft, hard):
        return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))

    words = ("run", "fire", "agents=60", "trials=2")
    assert "ulimit -n" in muster(*words, code=2, preexec_fn=limit(64, 64)).stderr
    assert muster.json(*words, preexec_fn=limit(32, 100))["trials"] == 2


def test_a_command_that_cannot_start_is_named(toy_muster):
    error = toy_muster("run", "toy.toml", 'command=["no-such-program"]', code=1).stderr
    assert "cannot start no-such-program: No such file or directory" in error


def test_a_terminal_that_stops_background_writers_stops_no_child(toy_muster, tmp_path):
    keyboard, terminal = pty.openpty()
    run = toy_muster.command("run", "toy.toml", "faults=[{kill=1, at=1}]")  # The world logs this.
    login = ["setsid", "--wait", "--ctty", "sh", "-c", 'stty tostop && exec "$@"', "sh"]
    with open(keyboard), open(terminal):
        subprocess.run([*login, *run], stdin=terminal, stderr=terminal, cwd=tmp_path, check=True)


def test_a_closed_pipe_leaves_nothing(toy_muster, scratch):
    run, processes = start_endless(toy_muster)
    run.process.stderr.close()
    os.kill(run.find("world").pid, signal.SIGKILL)  # The launcher logs this, to nobody.
    eventually(lambda: sum(map(is_gone, processes)) >= 6)
    processes += run.descendants()
    run.process.terminate()
    run.process.wait()
    assert eventually(lambda: all(map(is_gone, processes)))
    assert not left_in(scratch)
