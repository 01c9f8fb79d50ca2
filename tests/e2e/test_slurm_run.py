def test_agents_start_through_srun(muster, slurm):
    scenario = ("run", "fire", "trials=8", 'faults=[{kill="coordinator", at=2, back=4}]', "--json")
    run = muster.start(
        *scenario, "--slurm", "--bind", "tcp://127.0.0.1:*", prefix=("salloc", "-N1"), env=slurm
    )
    assert run.finish()["digest"] == muster.json(*scenario[:-1], "--mode", "in-process")["digest"]


def test_slurm_needs_an_allocation(muster):
    assert "inside an allocation" in muster("run", "fire", "--slurm", code=2).stderr
