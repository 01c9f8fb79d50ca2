"""A real Slurm with two nodes, on loopback, with its files in one folder."""

import contextlib
import os
import socket
import subprocess

from processes import eventually

CONFIG = """\
ClusterName=muster
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser=root
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=2 State=UNKNOWN
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=2 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [one.getsockname()[1] for one in sockets]


@contextlib.contextmanager
def slurm_cluster(folder):
    """Yields the environment in which sbatch, salloc and srun use this Slurm."""
    for name in ("state", "spool-n1", "spool-n2"):
        (folder / name).mkdir()
    key = folder / "munge.key"
    key.touch(mode=0o600)
    key.write_bytes(os.urandom(64))
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, host=host, ports=free_ports(3)))
    environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}

    def nodes_are_idle():
        state = subprocess.run(["sinfo", "-h", "-o%T"], env=environment, capture_output=True)
        return state.stdout.strip() == b"idle"

    with contextlib.ExitStack() as stack:

        def start(*command):
            quiet = subprocess.DEVNULL
            daemon = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed", "log")]
        start(
            "/usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files
        )
        eventually((folder / "munge.socket").exists)
        start("/usr/sbin/slurmctld", "-D")
        for node in ("n1", "n2"):
            start("/usr/sbin/slurmd", "-D", "-N", node)
        eventually(nodes_are_idle)
        yield environment
        # A test that failed may have left a job, whose steps would outlive the daemons.
        subprocess.run(["scancel", "--me"], env=environment, check=True)
        eventually(lambda: not subprocess.check_output(["squeue", "-h"], env=environment))
