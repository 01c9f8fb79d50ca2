"""Threads and memory follow the process's control group and affinity mask."""

import contextlib
import os
import subprocess
from pathlib import Path

import psutil
import pytest
from processes import eventually

TOO_LARGE = ("solve", "fire", "fire.count=200", "agents=300")
ENDLESS = ("run", "rover", "agents=2", "trials=1000000", "--mode", "in-process", "--out", "out")
V1 = {"cpu": {"cpu.cfs_quota_us": "100000"}, "memory": {"memory.limit_in_bytes": str(2**29)}}
V2 = {"cpu.max": "100000 100000", "memory.max": str(2**29)}


def own_groups():
    lines = Path("/proc/self/cgroup").read_text().splitlines()
    return dict(line.split(":", 2)[1:] for line in lines)


def threads_of(muster, prefix=(), **options):
    run = muster.start(*ENDLESS, prefix=prefix, **options)
    rows = muster.folder / "out/trials.csv"
    eventually(lambda: rows.exists() and rows.stat().st_size > 1000)
    return psutil.Process(run.process.pid).num_threads()


def assert_limited(muster, prefix):
    assert threads_of(muster, prefix) == 1
    refused = muster.start(*TOO_LARGE, prefix=prefix)
    refused.finish(code=2)
    assert "512 MiB" in refused.log


@pytest.mark.cluster
def test_cgroup_v1(muster):
    groups = own_groups()
    with contextlib.ExitStack() as stack:
        joins = ""
        for controller, limits in V1.items():
            name = next((name for name in groups if controller in name.split(",")), None)
            if name is None or not os.access(f"/sys/fs/cgroup/{name}", os.W_OK):
                pytest.skip("it needs root, and cgroup v1")
            group = Path(f"/sys/fs/cgroup/{name}{groups[name]}/muster-{os.getpid()}")
            group.mkdir()
            stack.callback(group.rmdir)
            for file, value in limits.items():
                (group / file).write_text(value)
            joins += f"echo $$ >{group}/cgroup.procs; "
        with muster:
            assert_limited(muster, ("sh", "-ec", joins + 'exec "$@"', "sh"))


@pytest.mark.cluster
def test_cgroup_v2_files(muster):
    """A group with processes cannot hand controllers down, so the files here are stand-ins."""
    if "" not in own_groups() or subprocess.run(["unshare", "--mount", "true"]).returncode != 0:
        pytest.skip("it needs root, and cgroup v2")
    writes = "".join(f"echo {value} >/sys/fs/cgroup/{file}; " for file, value in V2.items())
    script = f'mount -t tmpfs none /sys/fs/cgroup; {writes} exec "$@"'
    assert_limited(muster, ("unshare", "--mount", "sh", "-ec", script, "sh"))


def test_the_affinity_mask(muster):
    assert threads_of(muster, ("taskset", "-c", str(min(os.sched_getaffinity(0))))) == 1


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")
def test_a_job_gets_its_own_cores_not_those_of_the_shell_that_submitted_it(muster):
    granted = {"SLURM_CPUS_PER_TASK": "1", "SLURM_CPUS_ON_NODE": "2"}
    assert threads_of(muster, env=os.environ | granted) == 2
