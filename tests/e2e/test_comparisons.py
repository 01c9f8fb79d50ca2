"""Unlike things are marked, lower bounds get no verdict, and a benchmark ranks."""

import numpy
import pandas
import pytest
from scipy import stats


def only_difference(muster, *words):
    (difference,) = muster.json("sweep", *words)["differences"]
    return difference


def test_travel_models_are_different_problems(muster):
    words = ("fire-travel", "policy=approx,decoupled", "trials=5")
    difference = only_difference(muster, *words)
    assert difference["across_settings"]
    assert "travel: fatigue against cost" in difference["reasons"][0]
    assert "travel: fatigue against cost" in muster("sweep", *words).stdout


def test_a_policy_that_sees_everything_is_a_bound(muster):
    words = ("sweep", "fire", "policy=claims,dispatcher", "trials=3")
    summary = muster.json(*words)
    assert [cell["bound"] for cell in summary["cells"]] == [False, True]
    assert summary["cells"][1]["problem"]["orders"] == "bypass the radio"
    assert summary["differences"][0]["across_settings"]
    assert "dispatcher sees everything, so it is a bound" in muster(*words).stdout


def test_like_things_are_not_marked(muster):
    difference = only_difference(muster, "fire", "policy=constrained,claims", "trials=3")
    assert (difference["across_settings"], difference["reasons"]) == (False, [])


def test_lower_bounds_get_no_test(muster):
    words = ("sweep", "fire", "policy=constrained,claims", "fire.max_steps=10", "trials=30")
    summary = muster.json(*words)
    (difference,) = summary["differences"]
    assert difference["lower_bound"] and "cut off" in difference["reasons"][0]
    untested = [difference["p_paired"], difference["p_unpaired"], *difference["ci95"]]
    assert {*untested, summary["anova"]["p"]} == {None}
    text = muster(*words).stdout
    assert "lower bound [1]" in text and "0.0001" not in text and "ANOVA" not in text


@pytest.mark.parametrize("rule", ["damage[agents=9] < damage[agents=1]", "anova(damage) < 2"])
def test_lower_bounds_get_no_verdict(muster, tmp_path, rule):
    (tmp_path / "e.toml").write_text(f"""
domain = "fire"
trials = 20
fire.count = 2
sweep.agents = [1, 9]
reproduce.claims = [{{text = "Many hands help", rule = "{rule}"}}]
""")
    assert muster.json("reproduce", "e.toml")["verdicts"]["holds"] == 1
    assert "undecided" in (text := muster("reproduce", "e.toml", "fire.max_steps=4").stdout)
    assert "holds: 0" in text and "so there is no verdict" in text


def test_tuning_does_not_gain_by_cutting_trials_off(muster):
    words = ("tune", "fire", "trials=20", "fire.max_steps", "--step", 0.999, "--halvings", 0)
    assert muster.json(*words)["tuned"] == muster.json(*words)["start"]
    words = ("tune", "fire", "trials=20", "fire.max_steps=3", "agents", "--halvings", 0)
    fresh = muster.json(*words)["fresh"]
    assert (fresh["lower_bound"], fresh["p"], fresh["gain"]["ci95"]) == (True, None, [None, None])
    assert "no verdict" in muster(*words).stdout


def test_tuning_takes_another_column(toy_muster):
    words = ("tune", "toy.toml", "toy.ticks", "--halvings", 0, "--rounds", 1)
    for option, sign in (("--maximize", 1), ("--minimize", -1)):
        summary = toy_muster.json(*words, option, "steps")
        assert (summary["tuned"]["toy.ticks"] - summary["start"]["toy.ticks"]) * sign > 0
        assert summary["metric"] == "steps" and summary["fresh"]["gain"]["mean"] > 0
    assert "steps" in toy_muster(*words, "--maximize", "stpes", code=2).stderr


def test_identical_cells_are_named(muster):
    words = ("sweep", "fire", "policy=claims", "radio.max_bytes=0,1,999", "trials=5")
    assert muster.json(*words)["identical"] == [[0, 1]]
    assert "Identical in every trial: radio.max_bytes=0, 1." in muster(*words).stdout
    assert muster.json("sweep", "fire", "fire.discount=0.5,0.6", "trials=5")["identical"] == []


def test_flags_are_flags_in_any_letter_case(toy_muster):
    cells = toy_muster.json("sweep", "toy.toml", 'params.move=True,FALSE,"true"')["cells"]
    assert [cell["keys"]["params.move"] for cell in cells] == [True, False, "true"]


BENCHMARK = """
domain = "fire"
trials = 12
benchmark.version = 3
[sweep]
task = [{label = "few", fire.count = 2}, {label = "many", fire.count = 5}]
policy = ["constrained", "claims", "dispatcher"]
"""


def test_a_benchmark_ranks_by_the_geometric_mean(muster, tmp_path):
    (tmp_path / "b.toml").write_text(BENCHMARK)
    benchmark = muster.json("sweep", "b.toml", "--out", "a")["benchmark"]
    assert (benchmark["version"], benchmark["tasks"], benchmark["changes"]) == (3, 2, [])
    ranks = [(standing["rank"], standing["policy"]) for standing in benchmark["ranking"]]
    assert ranks == [(1, "claims"), (2, "constrained"), (None, "dispatcher")]

    rows = pandas.read_csv(tmp_path / "a/trials.csv")
    damage = rows.pivot(index="trial", columns=["policy", "task"], values="damage")
    first, second, _ = benchmark["ranking"]
    assert first["mean"] == pytest.approx(stats.gmean(damage["claims"].mean()))
    assert second["ratio"]["mean"] == pytest.approx(second["mean"] / first["mean"])
    shares = damage / damage.mean()
    effects = shares["constrained"].mean(axis=1) - shares["claims"].mean(axis=1)
    interval = numpy.exp(stats.ttest_1samp(effects, 0).confidence_interval())
    assert second["ratio"]["ci95"] == pytest.approx(second["ratio"]["mean"] * interval)


def test_a_benchmark_says_when_its_tasks_were_changed(muster, tmp_path):
    (tmp_path / "b.toml").write_text(BENCHMARK)
    alone = muster.json("sweep", "b.toml", "policy=claims", "trials=2")
    assert (alone["benchmark"]["changes"], alone["differences"]) == ([], [])
    assert [standing["policy"] for standing in alone["benchmark"]["ranking"]] == ["claims"]
    muster("sweep", "b.toml", "agents=30", "trials=2", "--out", "a")
    assert "version 3: agents=30 changed them" in muster("sweep", "a/scenario.toml").stdout
    cut_off = muster.json("sweep", "b.toml", "fire.max_steps=2", "trials=2")["benchmark"]
    assert {standing["rank"] for standing in cut_off["ranking"]} == {None}
