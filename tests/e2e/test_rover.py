import pytest

SHORT = ("trials=3", "rover.steps=60", "agents=4")


@pytest.mark.parametrize(
    "words",
    [
        ("policy=evolve", "rover.noise=0.1", "radio.model=radius", "radio.range=4"),
        ("policy=ccea", "rover.ccea.population=2", "rover.episodic=true", "rover.scoring=best"),
        ("policy=gradient", "radio.loss=0.2", "faults=[{kill='rover_1', at=20, back=31}]"),
        ("policy=assign", "rover.fallback=evolve", "faults=[{kill='coordinator', at=5, back=40}]"),
    ],
    ids=lambda words: words[0],
)
def test_processes_give_the_digest_of_one_process(muster, words):
    alone = muster.json("run", "rover", *SHORT, *words, "--mode", "in-process")
    assert muster.json("run", "rover", *SHORT, *words)["digest"] == alone["digest"]


@pytest.mark.parametrize("policy", ["evolve", "ccea", "gradient"])
def test_a_team_is_saved_and_loaded_alike_in_both_modes(muster, tmp_path, policy):
    run = ("run", "rover", *SHORT, f"policy={policy}")
    muster(*run, "--save", "many.policy")
    muster(*run, "--save", "one.policy", "--mode", "in-process")
    assert (tmp_path / "many.policy").read_bytes() == (tmp_path / "one.policy").read_bytes()

    exam = (*run, "rover.frozen=true", "agents=6")
    loaded = muster.json(*exam, "load=many.policy")["digest"]
    assert loaded == muster.json(*exam, "load=many.policy", "--mode", "in-process")["digest"]
    assert loaded != muster.json(*exam, "--mode", "in-process")["digest"]


@pytest.mark.parametrize("mode", ["processes", "in-process"])
def test_a_dead_rover_keeps_its_place_among_the_saved(muster, mode):
    run = ("rover", *SHORT, "agents=3", "rover.reward=random")  # So that each learns alone.
    killed = "faults=[{kill=1, at=0}]"
    muster("run", *run, "--mode", mode, "--save", "all.policy")
    log = muster("run", *run, killed, "--mode", mode, "--save", "two.policy").stderr
    assert "saved as untrained, being absent when trial 0 ended: rover_1" in log

    def exam(name):
        return muster.in_process_digest(*run, killed, "rover.frozen=true", f"load={name}.policy")

    assert exam("two") == exam("all")


def test_a_population_of_another_size_is_refused(muster):
    run = ("run", "rover", *SHORT, "--mode", "in-process")
    muster(*run, "--save", "team.policy")
    refusal = muster(*run, "load=team.policy", "rover.evolve.population=5", code=2).stderr
    assert "10 sigmoid networks" in refusal


OLD_VARIANT = ("rover.evolve.keep_parent=true", "rover.evolve.biases=true")


def test_format_1_means_the_old_variant(muster):
    old = muster.in_process_digest("rover", *SHORT, "version=1")
    assert old == muster.in_process_digest("rover", *SHORT, *OLD_VARIANT)
    assert old != muster.in_process_digest("rover", *SHORT)


@pytest.mark.parametrize("variant", [(), OLD_VARIANT[:1], OLD_VARIANT], ids=len)
def test_a_saved_policy_carries_its_variant(muster, variant):
    muster("run", "rover", *SHORT, *variant, "--mode", "in-process", "--save", "team.policy")
    more = ("rover", *SHORT, "load=team.policy")
    expected = muster.in_process_digest(*more, *variant)
    assert muster.in_process_digest(*more) == expected
    assert muster.in_process_digest(*more, "version=1") == expected
    other = f"rover.evolve.keep_parent={str(not variant).lower()}"
    assert "replace their parents" in muster("run", *more, other, code=2).stderr


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (("rover.episodic=true", "rover.churn=0.5"), "rover.churn has no effect"),
        (("policy=reactive", "rover.reward=G"), "rover.reward has no effect"),
        (("rover.frozen=true", "rover.evolve.mutation=1"), "rover.evolve.mutation has no effect"),
        (("rover.reward=P", "rover.reward_by_radio=false"), "rover.reward_by_radio has no effect"),
        (("radio.loss=0.5", "rover.reward_by_radio=false"), "the radio has no effect on evolve"),
    ],
)
def test_a_key_that_cannot_act_is_named(muster, words, warning):
    assert warning in muster("run", "rover", *SHORT, *words, "--mode", "in-process").stderr


def test_the_resolved_scenario_gives_the_same_digest(muster):
    words = (*SHORT, "rover.observation_radius=9", "rover.reward=d++", "rover.coupling=2")
    first = muster.json("run", "rover", *words, "--mode", "in-process", "--out", "first")
    again = muster.json("run", "first/scenario.toml", "--mode", "in-process")
    assert again["digest"] == first["digest"]


def test_analyze_gives_estimates_with_intervals(muster):
    analysis = muster.json("analyze", "rover", "rover.reward=P", "--samples", 2000)
    low, high = analysis["factoredness"]["ci95"]
    assert 0.6 < low < analysis["factoredness"]["mean"] < high < 0.9
    assert analysis["sensitivity"] == {"mean": None, "ci95": [None, None], "infinite": True}


def test_analyze_explains_infinity(muster):
    text = muster("analyze", "rover", "--samples", 2000).stdout
    assert "Reward D" in text
    assert "mean is infinite" in text


def test_analyze_warns_of_a_range_that_the_radio_ignores(muster):
    assert (
        "radio.model=radius" in muster("analyze", "rover", "radio.range=4", "--samples", 100).stderr
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [(("fire",), "rover domain"), (("rover", "--samples", 0), "--samples")],
)
def test_analyze_refuses_bad_input(muster, words, cause):
    assert cause in muster("analyze", *words, code=2).stderr


def test_analyze_names_the_keys_of_a_trials_course(muster):
    words = ("analyze", "rover", "rover.episodic=true", "--samples", 100)
    done = muster(*words, "rover.scoring=best", "trials=7", "faults=[{kill=0, at=0}]")
    assert done.stderr.count("has no effect on the analysis") == 3
    assert done.stdout == muster(*words).stdout
