"""What a policy logs reaches every table, test and chart."""

import pandas
import pytest
from playwright.sync_api import expect
from scipy import stats

pytest_plugins = ["pages"]

POLICY = """
import muster

class Mine(muster.Policy):
    def act(self, observation):
        gain = self.params["gain"]
        self.log("error", (gain - 2) ** 2 + gain * self.rng.random() / 100)
        if gain > 1:
            self.log("<b>=1,+", 7)
        return (0, 0)
"""
KEYS = ("policy=mine.py:Mine", "agents=1", "trials=5", "rover.steps=15")


@pytest.fixture(autouse=True)
def policy(tmp_path):
    (tmp_path / "mine.py").write_text(POLICY)


def test_a_sweep_compares_and_charts_what_was_logged(muster, tmp_path, visit):
    summary = muster.json("sweep", "rover", *KEYS, "params.gain=1,3.5", "--out", "a")
    rows = pandas.read_csv(tmp_path / "a/trials.csv")
    low, high = (part["log.error"].values for _, part in rows.groupby("params.gain"))
    cells = pandas.read_csv(tmp_path / "a/cells.csv")
    assert list(cells["log.error"]) == pytest.approx([low.mean(), high.mean()])
    assert list(cells["log.<b>=1,+"].fillna(0)) == [0, 7]
    logged = summary["differences"][0]["columns"]
    assert list(logged) == ["log.error"]
    assert logged["log.error"]["ci95"] == pytest.approx(
        stats.ttest_rel(high, low).confidence_interval()
    )
    assert "Paired differences in logs" in muster("merge", "a").stdout

    muster("report", "a")
    page = visit(tmp_path / "a/report.html")
    page.get_by_label("y axis", exact=True).select_option("log.<b>=1,+")
    expect(page.locator("figure").first).to_contain_text("Logged <b>=1,+")
    page.get_by_label("difference in", exact=True).select_option("log.error")
    expect(page.locator("figure").nth(1)).to_contain_text("Difference in log.error")


def test_tuning_lowers_what_was_logged(muster):
    words = ("tune", "rover", "params.gain=1.0", "params.gain", *KEYS, "--step", 1, "--halvings", 0)
    summary = muster.json(*words, "--minimize", "log.error")
    assert summary["tuned"] == {"params.gain": 2}
    assert summary["fresh"]["gain"]["mean"] == pytest.approx(1, abs=0.01)
    refusal = muster(*words, "--minimize", "log.eror", code=2).stderr
    assert "no trial has a value of log.eror" in refusal


def test_a_claim_may_be_about_what_was_logged(muster, tmp_path):
    (tmp_path / "e.toml").write_text("""
domain = "rover"
sweep.params.gain = [1, 2]
reproduce.claims = [{text = "2 fits", rule = "log.error[params.gain=2] < log.error[params.gain=1]"}]
""")
    assert muster.json("reproduce", "e.toml", *KEYS)["verdicts"]["holds"] == 1
