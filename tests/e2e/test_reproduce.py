import json
import re
import tomllib

import pandas
import pytest
from conftest import ROOT

EXPERIMENT = """
name = "Herding <b>works</b>"
domain = "toy"
trials = 200
[sweep]
agents = [2, 4]
policy = ["wander", "herd"]
[reproduce]
each = "agents"
calibrated = "agents=2"
[[reproduce.published]]
where = "policy=herd"
values = [1000]
[[reproduce.claims]]
text = "Herding helps"
rule = "distance[policy=herd] < distance[policy=wander]"
"""


def test_every_table_and_figure_has_an_experiment_that_runs(muster):
    summary = muster.json("reproduce", "trials=2")
    sources = " ".join(result["reproduction"]["source"] for result in summary["results"].values())
    assert set(re.findall(r"\b6\.(\d+)", sources)) >= {str(n) for n in range(1, 22)}
    assert set(re.findall(r"Agogino, Figure (\d)", sources)) == set("34567")
    for name, result in summary["results"].items():
        assert result["reproduction"]["claims"], name
    assert summary["values"]["Wong, main tables"]["published"] == 124


def test_the_thesiss_experiments_build_on_one_reading():
    for path in (ROOT / "scenarios/papers").glob("fire-*.toml"):
        assert tomllib.loads(path.read_text())["base"] == "fire-thesis", path


def test_fitted_tables_never_hold_and_their_values_are_counted(muster):
    summary = muster.json("reproduce", "fire-table-6.1", "fire-table-6.3", "fire-example-approx")
    assert summary["verdicts"]["holds"] == 0 < summary["verdicts"]["calibrated"]
    assert summary["values"] == {
        "Wong, main tables": {"published": 8, "within": 8},
        "Wong, other values": {"published": 11, "within": 6},
    }


def test_a_users_own_experiment(toy_muster, tmp_path):
    (tmp_path / "mine.toml").write_text(EXPERIMENT)
    words = ("reproduce", "mine.toml", "--quick", "--out", "a")
    summary = toy_muster.json(*words)
    report = json.loads((tmp_path / "a/mine/summary.json").read_text())["reproduction"]
    verdicts = [claim["verdict"] for claim in report["claims"]]
    assert verdicts == ["does not hold", "calibrated", "does not hold", "holds"]
    assert summary["verdicts"] == {"holds": 1, "does not hold": 2, "undecided": 0, "calibrated": 1}
    rows = pandas.read_csv(tmp_path / "a/mine/trials.csv").query("agents == 4 and policy == 'herd'")
    assert len(rows) == 20
    assert report["values"][1]["ours"] == pytest.approx(rows.distance.mean())
    assert "Herding \\<b>works" in (tmp_path / "a/findings.md").read_text()
    assert "never overwritten" in toy_muster(*words, code=2).stderr
    assert toy_muster.json(*words, "--resume") == summary
    (tmp_path / "mine.toml").write_text(EXPERIMENT.replace("] < d", "] > d"))
    assert "another scenario" in toy_muster(*words, "--resume", code=2).stderr


def test_a_changed_experiment_does_not_pass_for_the_published_one(toy_muster, tmp_path):
    (tmp_path / "mine.toml").write_text(EXPERIMENT)
    text = toy_muster("reproduce", "mine.toml", "--quick", "toy.ticks=3", "--out", "a").stdout
    assert "changed by toy.ticks=3" in text
    assert "changed by toy.ticks=3" in (tmp_path / "a/findings.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("distance[policy=herd]", "distanse[policy=herd]", "distance"),
        ("[policy=wander]", "[policy=wonder]", "no cell has"),
        ("[1000]", "[1000, 2]", "one for each cell"),
        ("[1000]", '["many"]', "number"),
        ("each =", "eech =", "each"),
        ('each = "agents"', 'each = "seed"', "swept key"),
        ("rule =", "#", '"rule" is missing'),
    ],
)
def test_mistakes_show_before_anything_runs(toy_muster, tmp_path, old, new, message):
    (tmp_path / "good.toml").write_text(EXPERIMENT)
    (tmp_path / "bad.toml").write_text(EXPERIMENT.replace(old, new))
    refusal = toy_muster("reproduce", "good.toml", "bad.toml", "--out", "a", code=2).stderr
    assert "bad.toml:" in refusal
    assert message in refusal
    assert not (tmp_path / "a").exists()


def test_names_choose_whole_words(muster):
    assert list(muster.json("reproduce", "--list", "fire-table-6.1")) == ["fire-table-6.1"]
    assert len(muster.json("reproduce", "--list", "Rover")) == 5
    assert "did you mean" in muster("reproduce", "fire-table-611", code=2).stderr
