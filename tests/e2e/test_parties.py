"""The world, agents and coordinators started by hand, and the keys that admit them."""

import itertools
import socket
import stat

import pytest
from gate import Gate
from slurm_cluster import free_ports

HERD = ("toy.toml", "policy=herd")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def endpoint():
    return f"tcp://127.0.0.1:{free_ports(1)[0]}"


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
def test_they_start_in_any_order(toy_muster, endpoint, order):
    commands = [
        ("world", *HERD, "--bind", endpoint, "--json"),
        ("agent", "--connect", endpoint, "--count", 4),
        ("coordinator", "--connect", endpoint),
    ]
    started = {index: toy_muster.start(*commands[index]) for index in order}
    assert started[0].finish()["digest"] == toy_muster.in_process_digest(*HERD)
    started[1].finish()
    started[2].finish()


def test_the_world_says_whom_it_waits_for(toy_muster):
    world = toy_muster.start("world", *HERD, "--bind", "ipc://world.socket")
    agents = toy_muster.start("agent", "--connect", "ipc://world.socket", "--count", 3)
    agents.worker("ant_2")
    while "ant_3" not in (line := world.expect("waiting")):
        pass
    assert "ant_3 (no `muster agent` has joined" in line
    assert "in use" in toy_muster("world", *HERD, "--bind", "ipc://world.socket", code=2).stderr
    world.process.terminate()
    world.finish(code=1)
    agents.finish(code=1)
    assert "the world was interrupted" in agents.log
    assert not (toy_muster.folder / "world.socket").exists()


def test_a_file_at_the_sockets_path_is_kept(toy_muster, tmp_path):
    assert "in use" in toy_muster("world", *HERD, "--bind", "ipc://toy.toml", code=2).stderr
    assert (tmp_path / "toy.toml").is_file()


def test_a_taken_port_is_named(toy_muster):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bind = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        assert "using that port" in toy_muster("world", *HERD, "--bind", bind, code=2).stderr


def test_off_loopback_the_world_needs_keys(toy_muster):
    assert "muster keys" in toy_muster("world", *HERD, "--bind", "tcp://*:5555", code=2).stderr


def test_keys_are_private_and_never_replaced(muster, tmp_path, endpoint):
    muster("keys", "keys")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "keys").iterdir()}
    assert modes == {"world.key": 0o600, "agent.key": 0o600, "coordinator.key": 0o600}
    assert "never replaced" in muster("keys", "keys", code=2).stderr
    (tmp_path / "keys/agent.key").chmod(0o644)
    assert "chmod" in muster("agent", "--connect", endpoint, "--keys", "keys", code=2).stderr


def test_a_wrong_key_gets_a_message_on_both_sides(toy_muster, tmp_path, endpoint):
    toy_muster("keys", "ours")
    toy_muster("keys", "theirs")
    world = toy_muster.start("world", *HERD, "--bind", endpoint, "--keys", "ours")
    world.expect("listening")
    join = ("--connect", endpoint, "--keys", "theirs")
    assert "does not accept this key" in toy_muster("agent", *join, code=1).stderr
    world.expect("the key of another world")

    ours = (tmp_path / "ours/agent.key").read_text().splitlines()
    theirs = (tmp_path / "theirs/agent.key").read_text().splitlines()
    (tmp_path / "theirs/agent.key").write_text(f"{theirs[0]}\n{ours[1]}\n")  # The right world.
    assert "does not accept this key" in toy_muster("agent", *join, code=1).stderr
    world.expect("its key is not one of this world's")

    (tmp_path / "theirs/coordinator.key").write_text("\n".join(ours))
    assert "their own key" in toy_muster("coordinator", *join, code=1).stderr
    world.expect("their own key")


def test_a_tunnel_to_a_world_that_is_down_is_no_wrong_key(toy_muster, endpoint):
    port = int(endpoint.rsplit(":")[-1])
    with socket.create_server(("127.0.0.1", port)) as tunnel:
        agents = toy_muster.start("agent", "--connect", endpoint, "--count", 4)
        tunnel.settimeout(60)
        for _ in range(40):
            tunnel.accept()[0].close()
    toy_muster.start("coordinator", "--connect", endpoint)
    summary = toy_muster.json("world", *HERD, "--bind", endpoint)
    assert summary["digest"] == toy_muster.in_process_digest(*HERD)
    agents.finish()


def test_another_user_cannot_join_on_loopback(toy_muster, tmp_path, endpoint, monkeypatch):
    toy_muster.start("world", *HERD, "--bind", endpoint).expect("listening")
    monkeypatch.setenv("HOME", str(tmp_path / "another home"))
    assert "does not accept" in toy_muster("agent", "--connect", endpoint, code=1).stderr


def test_a_standby_takes_over(toy_muster, endpoint):
    words = (*HERD, "on_fault=continue", "deadline_ms=300", "toy.ticks=100000")
    cue = "faults=[{kill=3, at=1}]"
    world = toy_muster.start("world", *words, cue, "--bind", endpoint, "--pace", 100)
    toy_muster.start("agent", "--connect", endpoint, "--count", 4)
    first = toy_muster.start("coordinator", "--connect", endpoint, "--name", "first")
    world.expect("killing ant_3")
    standby = toy_muster.start("coordinator", "--connect", endpoint, "--name", "standby")
    standby.expect("as a standby")
    first.process.kill()
    world.expect("coordinator was lost with its host first, and moves to standby")
    world.expect("coordinator is back")
    assert standby.find("--worker", "coordinator")


def test_hosts_outlast_a_killed_world_which_then_resumes(toy_muster, endpoint):
    words = (*HERD, "faults=[{kill=0, at=1, back=2}]")
    gate = Gate(toy_muster, starts=(2,))  # In the second batch.
    command = ("world", *words, gate.team, "--bind", endpoint, "--lanes", 2, "--out", "out")
    world = toy_muster.start(*command)
    agents = toy_muster.start("agent", "--connect", endpoint, "--count", 4)
    toy_muster.start("coordinator", "--connect", endpoint)
    with gate.holding():
        world.close()
    summary = toy_muster.json(*command, "--resume")
    assert summary["digest"] == toy_muster.in_process_digest(*words)
    agents.finish()


def test_hosts_outlast_a_world_that_dies_in_the_handshake(toy_muster, endpoint):
    command = ("world", *HERD, "--bind", endpoint, "--json")
    world = toy_muster.start(*command)
    agents = toy_muster.start("agent", "--connect", endpoint, "--count", 4)
    agents.worker("ant_0")
    world.close()
    toy_muster.start("coordinator", "--connect", endpoint)
    assert toy_muster.start(*command).finish()["digest"] == toy_muster.in_process_digest(*HERD)
    agents.finish()


def test_a_launched_run_over_tcp_shows_no_key(toy_muster):
    run = toy_muster.start(
        "run", *HERD, "toy.ticks=100000", "--bind", "tcp://127.0.0.1:*", "--pace", 100
    )
    run.worker("coordinator")
    run.worker("ant_3")
    secret = run.worker("ant_0").environ()["MUSTER_SECRET_KEY"]
    assert len(secret) == 40
    assert not any(secret in " ".join(process.cmdline()) for process in run.descendants())
