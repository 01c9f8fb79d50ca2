"""Three machines as network namespaces, with a real sshd on two of them."""

import contextlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT
from gate import Gate
from processes import eventually, is_gone

pytestmark = pytest.mark.cluster

ADDRESSES = {"hub": "10.77.0.1", "a": "10.77.0.2", "b": "10.77.0.3"}
CUT = """table inet cut {
  chain in { type filter hook input priority 0; policy drop; }
  chain out { type filter hook output priority 0; policy drop; }
}"""
SCENARIO = ("fire", "policy=claims", "agents=6", "trials=6", "faults=[{kill=0, at=1, back=3}]")
SCENARIO += ("fire.mixed_team=false",)  # The gate's `team` runs the same policy.
ENDLESS = ("on_fault=continue", "trials=100000", "--lanes", 1, "--pace", 20)


class Network:
    def __init__(self, folder):
        self.folder = folder
        self.options = ("--hosts", "a, b", "--ssh-config", folder / "ssh_config")
        self.options += ("--advertise", ADDRESSES["hub"])

    def name(self, host):
        return f"muster-{os.getpid()}-{host}"

    def on(self, host):
        return ("ip", "netns", "exec", self.name(host))

    def run(self, host, *command, **options):
        return subprocess.run([*self.on(host), *command], check=True, text=True, **options)

    def wire(self, stack):
        for host in ADDRESSES:
            subprocess.run(["ip", "netns", "add", self.name(host)], check=True)
            stack.callback(subprocess.run, ["ip", "netns", "delete", self.name(host)])
        steps = ["link add eth type bridge"]
        for host in "ab":
            steps += [f"link add to-{host} type veth peer name eth netns {self.name(host)}"]
            steps += [f"link set to-{host} master eth up"]
        self.run("hub", "ip", "-batch", "-", input="\n".join(steps))
        for host, address in ADDRESSES.items():
            steps = [f"address add {address}/24 dev eth", "link set eth up", "link set lo up"]
            steps += [f"address add fd77::{address[-1]}/64 dev eth nodad"]
            # `ip netns exec` shows this file as /etc/hosts.
            etc = Path("/etc/netns", self.name(host))
            etc.mkdir(parents=True)
            stack.callback(shutil.rmtree, etc)
            (etc / "hosts").write_text("127.0.0.1 localhost\nfd77::1 hub-six\n")
            self.run(host, "ip", "-batch", "-", input="\n".join(steps))

    def start_sshd(self, stack):
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", self.folder / key])
        (self.folder / "ssh_config").write_text(
            "".join(f"Host {host}\n HostName {ADDRESSES[host]}\n" for host in "ab")
            + f"Host *\n IdentityFile {self.folder}/user_key\n LogLevel ERROR\n"
            + f" UserKnownHostsFile {self.folder}/known_hosts\n StrictHostKeyChecking accept-new\n"
        )
        Path("/run/sshd").mkdir(exist_ok=True)
        settings = [
            f"AuthorizedKeysFile={self.folder}/user_key.pub",
            "StrictModes=no",
            "PidFile=none",
        ]
        sshd = ["/usr/sbin/sshd", "-D", "-f", "/dev/null", "-h", self.folder / "host_key"]
        for host in "ab":
            # Host b reads its commands as a login shell of tcsh does.
            shell = ['-oForceCommand=exec tcsh -c "$SSH_ORIGINAL_COMMAND"'] if host == "b" else []
            options = [*shell, *(f"-o{one}" for one in settings)]
            daemon = subprocess.Popen([*self.on(host), *sshd, *options])
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)
            eventually(lambda host=host: self.run(host, "ss", "-Hlt", capture_output=True).stdout)

    def pids(self, host):
        return set(subprocess.check_output(["ip", "netns", "pids", self.name(host)]).split())

    @contextlib.contextmanager
    def cut_off(self, host, at):
        """From the moment that the run reaches the gate `at`."""
        with at.holding():
            self.run(host, "nft", "-f", "-", input=CUT)
        try:
            yield
        finally:
            self.run(host, "nft", "delete", "table", "inet", "cut")


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    tools = all(map(shutil.which, ("ip", "nft", "sshd", "ssh", "tcsh")))
    if not tools or subprocess.run(["unshare", "--net", "true"]).returncode != 0:
        pytest.skip("network namespaces need root, and iproute2, nftables, openssh and tcsh")
    with contextlib.ExitStack() as stack:
        network = Network(tmp_path_factory.mktemp("hosts"))
        network.wire(stack)
        network.start_sshd(stack)
        yield network


@pytest.fixture
def run_on_hosts(muster, network):
    """Starts `muster run` on the hub. Afterwards only the sshd may be left on each host."""

    def start(*words):
        return muster.start("run", *words, *network.options, "--json", prefix=network.on("hub"))

    yield start
    eventually(lambda: all(len(network.pids(host)) == 1 for host in "ab"))


def test_a_host_is_cut_off_and_let_back_in(muster, network, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team)
    with network.cut_off("b", at=gate):
        assert all(len(network.pids(host)) >= 5 for host in "ab")
        run.expect("its host b fell silent")
    assert run.finish()["digest"] == muster.in_process_digest(*SCENARIO)


def test_a_cut_that_heals_just_within_rejoin_s_fails_no_run(muster, network, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team, "rejoin_s=18")
    with network.cut_off("b", at=gate):
        # By now TCP would next try at 26 s.
        while not re.search(r"fell silent (1[4-9]|[2-9]\d) s", run.expect("fell silent")):
            pass
    assert run.finish()["digest"] == muster.in_process_digest(*SCENARIO)


@pytest.mark.parametrize("address", ["hub-six", "fd77::1"])
def test_the_world_is_reached_over_ipv6(muster, network, address):
    options = (*network.options[:-1], address, "--json")
    run = muster.start("run", *SCENARIO, *options, prefix=network.on("hub"))
    assert run.finish()["digest"] == muster.in_process_digest(*SCENARIO)


def lose_ssh(run, host):
    eventually(lambda: run.find("ssh", "-E", host)).terminate()


def test_a_refused_login_is_not_tried_again(muster, network, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team, "rejoin_s=0")
    allowed = network.folder / "user_key.pub"
    with gate.holding():
        hidden = allowed.rename(network.folder / "hidden")
        try:
            lose_ssh(run, "b")
            assert "Permission denied" in run.expect("not trying again")
        finally:
            hidden.rename(allowed)
    run.finish(code=1)
    assert "gave up on" in run.log


def test_ssh_is_tried_again_ever_more_rarely(muster, network, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team)
    with gate.holding():
        network.run("hub", "ip", "route", "add", "unreachable", ADDRESSES["b"])
        try:
            lose_ssh(run, "b")
            run.expect("trying again in 4 s")
        finally:
            network.run("hub", "ip", "route", "delete", "unreachable", ADDRESSES["b"])
    assert run.log.count("trying again") <= 4
    assert run.finish()["digest"] == muster.in_process_digest(*SCENARIO)


def test_a_host_that_stays_lost_fails_the_run_which_resumes(muster, network, run_on_hosts):
    gate = Gate(muster)
    words = (*SCENARIO, gate.team, "rejoin_s=2", "--out", "out", "--lanes", 2)
    run = run_on_hosts(*words)
    with network.cut_off("a", at=gate):
        run.finish(code=1)
    assert "gave up on" in run.log and "its host a fell silent" in run.log
    assert run_on_hosts(*words, "--resume").finish()["digest"] == muster.in_process_digest(
        *SCENARIO
    )


def test_a_run_that_goes_on_names_the_lost_host(muster, network, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team, *ENDLESS)
    with network.cut_off("b", at=gate):
        run.expect("the host b fell silent; going on")
        if "(its host b fell silent" not in run.log:
            run.expect("(its host b fell silent")
    run.expect("the host b is back")
    run.process.terminate()


def test_hosts_that_gave_up_on_a_stopped_world_are_started_again(muster, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team, "rejoin_s=0", *ENDLESS)
    with gate.holding():
        world = run.find("world")
        world.suspend()
        run.expect("; leaving")
        world.resume()
    run.expect("was lost with its host")
    run.process.terminate()


def test_a_python_policy_runs_through_ssh(muster, tmp_path, run_on_hosts):
    shutil.copy(ROOT / "examples/fire/greedy.py", tmp_path)
    words = ("fire", "policy=greedy.py:Greedy", "agents=2", "fire.count=3", "trials=2")
    assert run_on_hosts(*words).finish()["digest"] == muster.json("run", *words)["digest"]


def test_an_address_out_of_reach_gets_advice(muster, network):
    options = (*network.options[:-1], "10.77.0.9")
    run = muster.start("run", *SCENARIO, *options, prefix=network.on("hub"))
    run.expect("name another address with --advertise")
    run.process.terminate()
    eventually(lambda: all(len(network.pids(host)) == 1 for host in "ab"))


def test_remote_processes_need_no_files(muster, tmp_path, run_on_hosts):
    rows = ["." * 9 if row % 4 == 0 else ".@@@.@@@." for row in range(9)]
    (tmp_path / "town.map").write_text("type octile\nheight 9\nwidth 9\nmap\n" + "\n".join(rows))
    program = tmp_path / "it's a muster!x; $(false) \\"
    program.symlink_to(muster.path)
    words = ("fire", "policy=dispatcher", "fire.map=town.map", "agents=3", "trials=4")
    run = run_on_hosts(*words, "--coordinator-host", "a", "--remote-program", program)
    assert run.finish()["digest"] == muster.in_process_digest(*words)


def test_versions_are_checked_first(tmp_path, run_on_hosts):
    (tmp_path / "old").write_text("#!/bin/sh\necho muster 0.0.1\n")
    (tmp_path / "old").chmod(0o700)
    run = run_on_hosts(*SCENARIO, "--remote-program", tmp_path / "old")
    run.finish(code=1)
    assert 'runs "muster 0.0.1"' in run.log


def test_nothing_remote_outlives_a_killed_launcher(muster, run_on_hosts):
    gate = Gate(muster)
    run = run_on_hosts(*SCENARIO, gate.team)
    with gate.holding():
        processes = run.descendants()
        run.process.kill()
        assert eventually(lambda: all(map(is_gone, processes)))
