"""A real Slurm with one node, on loopback, with its files in one folder."""

import contextlib
import os
import socket
import subprocess

from processes import eventually

CONFIG = """\
ClusterName=muster
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser=root
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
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
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [one.getsockname()[1] for one in sockets]


@contextlib.contextmanager
def slurm_node(folder):
    """Yields the environment in which sbatch, salloc and srun use this Slurm."""
    for name in ("state", "spool"):
        (folder / name).mkdir()
    key = folder / "munge.key"
    key.touch(mode=0o600)
    key.write_bytes(os.urandom(64))
    controller_port, node_port = free_ports(2)
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(
        CONFIG.format(
            folder=folder, host=host, controller_port=controller_port, node_port=node_port
        )
    )
    environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}

    def node_is_idle():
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
        start("/usr/sbin/slurmd", "-D")
        eventually(node_is_idle)
        yield environment
