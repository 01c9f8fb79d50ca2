import contextlib
import subprocess

import psutil
import pytest
from gate import Gate
from processes import eventually

HERE = ("--slurm", "--bind", "tcp://127.0.0.1:*", "--json")
SALLOC = ("salloc", "--nodes=2", "--no-kill")
SCENARIO = ("fire", "policy=claims", "agents=6", "trials=6", "faults=[{kill=0, at=1, back=3}]")
SCENARIO += ("fire.mixed_team=false",)  # The gate's `team` runs the same policy.


@contextlib.contextmanager
def node_lost(slurm, node):
    """As when its power fails: what ran there dies without a word, and Slurm marks it as down."""

    def scontrol(*words):
        return subprocess.check_output(["scontrol", *words], env=slurm, text=True)

    for process in psutil.process_iter(["environ"]):
        theirs = process.info["environ"] or {}
        if (theirs.get("SLURM_CONF"), theirs.get("SLURMD_NODENAME")) == (slurm["SLURM_CONF"], node):
            with contextlib.suppress(psutil.Error):
                process.suspend()
    scontrol("update", f"nodename={node}", "state=down", "reason=test")
    try:
        yield
    finally:
        # That fails if the node's slurmd has reported back already.
        subprocess.run(["scontrol", "update", f"nodename={node}", "state=resume"], env=slurm)
        eventually(lambda: "State=IDLE " in scontrol("show", "node", node))


@pytest.mark.cluster
def test_agents_start_through_srun(muster, slurm):
    scenario = ("fire", "trials=8", 'faults=[{kill="coordinator", at=2, back=4}]')
    run = muster.start("run", *scenario, *HERE, prefix=SALLOC, env=slurm)
    assert run.finish()["digest"] == muster.in_process_digest(*scenario)


@pytest.mark.cluster
@pytest.mark.parametrize("on_fault", ["retry", "continue"])
def test_the_agents_of_a_lost_node_move_to_another(muster, slurm, on_fault):
    gate = Gate(muster)
    words = (*SCENARIO, gate.team)
    if on_fault == "continue":
        words += ("on_fault=continue", "trials=100000", "--lanes", 1, "--pace", 20)
    run = muster.start("run", *words, *HERE, prefix=SALLOC, env=slurm)
    with contextlib.ExitStack() as stack:
        with gate.holding():
            stack.enter_context(node_lost(slurm, "n2"))
        run.expect("on any node that is left")
        if on_fault == "retry":
            assert run.finish()["digest"] == muster.in_process_digest(*SCENARIO)
        else:
            run.expect("and moves to")
            run.expect("is back")
            run.find("--slurm").terminate()
            run.process.wait()


def test_slurm_needs_an_allocation(muster):
    assert "inside an allocation" in muster("run", "fire", "--slurm", code=2).stderr
