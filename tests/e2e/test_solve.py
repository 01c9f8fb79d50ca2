import resource

import pytest

SMALL = ["fire", "agents=7", "fire.intensities=[2,3,4,4]"]
PLACES = "fire.positions=[[3,3],[13,11],[13,14]]"
TRAVEL = ["fire", "agents=5", "fire.intensities=[1,2,3]", "fire.travel.cost=0.1", PLACES]
IN_PROCESS = ["--mode", "in-process", "--threads", 1]


def test_solve_prints_value_assignment_and_bound(muster):
    result = muster.json("solve", *SMALL)
    assert result["value"] == pytest.approx(63.113323, abs=1.5e-6)
    assert result["assignment"] == [2, 2, 2, 1]
    assert 0 < result["error_bound"] <= 1e-6
    text = muster("solve", *SMALL).stdout
    assert "63.113323" in text
    assert "(2 2 2 1)" in text


def test_compare_lists_the_states_where_approx_differs(muster):
    words = ["solve", *SMALL, "fire.law=stubborn", "--compare", "approx"]
    result = muster.json(*words)
    compare = result["compare"]
    assert compare["assignment"] == [3, 3, 1, 0]
    assert compare["regret"] == pytest.approx(compare["value"] - result["value"])
    assert compare["differing"] == len(compare["differences"]) > 10
    losses = [row["loss"] for row in compare["differences"]]
    assert losses == sorted(losses, reverse=True)
    assert all(row["optimal"] != row["assignment"] for row in compare["differences"])
    assert f"{compare['differing']} of 70 states" in muster(*words).stdout


@pytest.mark.parametrize(
    ("policy", "scenario"),
    [
        ("optimal", ["fire", "fire.law=stubborn"]),
        ("approx", ["fire", "fire.law=stubborn"]),
        ("fitted-value", [*SMALL, "fire.law=stubborn"]),
        ("optimal", [*TRAVEL, "fire.fighters=[5,0,0]"]),
        ("approx", [*TRAVEL, "fire.fighters=[0,1,4]"]),
        ("optimal", ["fire-thesis", "fire.count=4", "agents=7"]),
        ("approx", ["fire-thesis", "fire.intensities=[3,1,2,1]", "agents=7"]),
        ("optimal", [*TRAVEL, "fire.fighters=[5,0,0]", "fire.first=fires"]),
    ],
)
def test_exact_values_agree_with_simulated_discounted_damage(muster, policy, scenario):
    if policy == "optimal":
        exact = muster.json("solve", *scenario)["value"]
    else:
        exact = muster.json("solve", *scenario, "--compare", policy)["compare"]["value"]
    run = muster.json("run", *scenario, f"policy={policy}", "trials=12000", *IN_PROCESS)
    simulated = run["columns"]["discounted_damage"]
    low, high = simulated["ci95"]
    assert high - low < 0.03 * exact
    assert simulated["mean"] == pytest.approx(exact, abs=high - low)


@pytest.mark.parametrize("word", ["fire.fuel=9", "fire.scouts=1", "fire.travel.charged=false"])
def test_solve_refuses_a_key_that_it_cannot_honour(muster, word):
    assert word.split("=")[0] in muster("solve", *TRAVEL, word, code=2).stderr


def test_optimal_solves_each_trial_when_the_places_are_random(muster):
    words = ["run", "fire", "fire.count=3", "agents=3", "fire.travel.cost=0.1", "policy=optimal"]
    digests = {
        muster.json(*words, "trials=12", *mode)["digest"]
        for mode in [[], [*IN_PROCESS, "--lanes", 1], ["--mode", "in-process", "--lanes", 5]]
    }
    assert len(digests) == 1


@pytest.mark.parametrize("scenario", [SMALL, TRAVEL])
def test_a_restarted_coordinator_follows_the_saved_solution(muster, scenario):
    muster("solve", *scenario, "--save", "exact.policy")
    muster("solve", *scenario, "--save", "rough.policy", "--tolerance", 1000)
    fault = 'faults=[{kill="coordinator", at=1, back=3}]'
    run = ["run", *scenario, "policy=optimal", "trials=40", fault]
    solved_afresh = muster.json(*run, *IN_PROCESS)["digest"]
    assert muster.json(*run, "load=exact.policy")["digest"] == solved_afresh
    assert muster.json("solve", *scenario, "load=exact.policy")["sweeps"] == 0
    # Only a coordinator that does not solve again can be misled by a rough solution.
    if scenario == TRAVEL:
        assert muster.json(*run, "load=rough.policy")["digest"] != solved_afresh


@pytest.mark.parametrize(
    "change",
    [
        "agents=6",
        "fire.law=stubborn",
        "fire.travel.cost=0.2",
        "fire.positions=[[3,3],[13,11],[13,13]]",
    ],
)
def test_a_solution_of_another_model_is_refused(muster, change):
    muster("solve", *TRAVEL, "--save", "exact.policy")
    kept = [word for word in TRAVEL if word.split("=")[0] != change.split("=")[0]]
    done = muster("run", *kept, change, "policy=optimal", "load=exact.policy", code=2)
    assert "another model" in done.stderr


def test_a_solution_for_other_fires_is_refused(muster):
    muster("solve", *SMALL, "--save", "free.policy")
    run = ["run", "fire", "policy=optimal"]
    assert "another model" in muster(*run, "agents=7", "load=free.policy", code=2).stderr
    muster("solve", *TRAVEL, "--save", "travel.policy")
    assert "fire.positions" in muster(*run, *TRAVEL[1:-1], "load=travel.policy", code=2).stderr


def test_save_loses_nothing(muster, tmp_path):
    (tmp_path / "taken").write_text("mine")
    assert "new file" in muster("solve", *SMALL, "--save", "taken", code=2).stderr
    assert (tmp_path / "taken").read_text() == "mine"
    assert "cannot write" in muster("solve", *SMALL, "--save", "taken/such", code=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fire", "fire.travel.cost=0.1"], "TiB of memory"),
        (["fire", "fire.count=2000", "fire.size=100", "fire.travel.cost=1"], "policy=approx"),
        (["fire", "fire.count=2000", "fire.size=100", "agents=3000"], "policy=approx"),
        (["fire", "fire.travel.fatigue=0.1"], "fire.travel.fatigue"),
        (["fire", "fire.setting=walking"], "fire.setting"),
        (["rover"], "only the fire domain"),
        (["fire", "--tolerance", "0"], "--tolerance"),
        (["fire", "--compare", "decoupled"], "fitted-value"),
    ],
)
def test_what_cannot_be_solved_is_refused(muster, words, cause):
    assert cause in muster("solve", *words, code=2).stderr


def test_the_memory_limit_of_the_process_counts(muster):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    words = ["fire", "fire.count=6", "agents=12", "fire.travel.cost=0.1"]
    assert "this machine has 1 GiB" in muster("solve", *words, code=2, preexec_fn=limit).stderr
