"""The built-in walking teams and their sweeps, as a user meets them."""

import pytest


@pytest.mark.parametrize(
    ("policy", "least"),
    [("claims", 3), ("headquarters", 3), ("constrained", 36), ("collaborative", 20)],
)
def test_a_team_that_cannot_fit_a_fire_in_a_message_says_so(muster, policy, least):
    words = ["run", "fire", f"policy={policy}", "trials=1", "--mode", "in-process"]
    warning = (
        f"{policy} cannot report a fire with radio.max_bytes = 2; here that takes {least} bytes"
    )
    assert warning in muster(*words, "radio.max_bytes=2").stderr
    assert "warning" not in muster(*words, f"radio.max_bytes={least}").stderr


def test_the_benchmark_ranks_teams_on_six_tasks(muster):
    summary = muster.json("sweep", "fire-benchmark", "policy=nearest,claims", "trials=3")
    benchmark = summary["benchmark"]
    assert (benchmark["version"], len(summary["cells"])) == (1, 12)
    assert {row["policy"]: row["rank"] for row in benchmark["ranking"]} == {
        "claims": 1,
        "nearest": 2,
    }


def test_the_study_of_the_network_runs(muster):
    summary = muster.json("sweep", "fire-network", "city=small", "trials=1", "fire.max_steps=5")
    assert {cell["policy"] for cell in summary["cells"]} == {"claims", "hierarchy", "headquarters"}


def test_a_team_outlives_its_killed_headquarters(muster):
    words = ["run", "fire-headquarters", "trials=4"]
    summary = muster.json(*words, "--mode", "processes")
    assert summary["unfinished"] == 0
    assert summary["digest"] == muster.json(*words, "--mode", "in-process")["digest"]
