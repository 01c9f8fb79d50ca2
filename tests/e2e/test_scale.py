import pytest
from conftest import BUILD
from gate import Gate


@pytest.mark.skipif(BUILD.name != "build", reason="sanitizers need far more memory")
def test_a_thousand_agents_run_in_under_5_mib_each(muster):
    words = ("run", "rover", "agents=1000", "rover.steps=30", "trials=2")
    words += ("faults=[{kill=0, at=2, back=10}]",)
    gate = Gate(muster)
    run = muster.start(*words, gate.team, "--json")
    with gate.holding():
        assert run.worker("rover_999").memory_full_info().uss < 5 * 2**20
    assert run.finish()["digest"] == muster.json(*words, "--mode", "in-process")["digest"]
