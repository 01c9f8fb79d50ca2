import os
import shutil
import subprocess

import pandas
import psutil
import pytest
from result_folders import contents, disk_of, write_map
from scipy import stats

SWEEP = ("sweep", "toy.toml", "agents=2,5", "policy=wander,herd", "trials=41")


def keys_of(summary):
    return [tuple(cell["keys"].values()) for cell in summary["cells"]]


def test_each_cell_is_the_run_of_its_keys(toy_muster):
    summary = toy_muster.json(*SWEEP)
    assert keys_of(summary) == [(2, "wander"), (2, "herd"), (5, "wander"), (5, "herd")]
    for cell in summary["cells"]:
        words = [f"{key}={value}" for key, value in cell["keys"].items()]
        run = toy_muster.json("run", "toy.toml", "trials=41", *words, "--mode", "in-process")
        assert (run["digest"], run["ci95"]) == (cell["digest"], cell["ci95"])


def test_the_statistics_are_scipys(toy_muster, tmp_path):
    summary = toy_muster.json(*SWEEP, "--out", "a")
    rows = pandas.read_csv(tmp_path / "a/trials.csv")
    assert list(rows.columns[:5]) == ["agents", "policy", "trial", "status", "distance"]
    samples = [part.distance.values for _, part in rows.groupby(["agents", "policy"], sort=False)]
    assert [(d["cell"], d["baseline"]) for d in summary["differences"]] == [(1, 0), (3, 2)]
    close = lambda value: pytest.approx(value, rel=1e-9, abs=0)  # noqa: E731
    for difference in summary["differences"]:
        pair = samples[difference["cell"]], samples[difference["baseline"]]
        assert difference["ci95"] == close(stats.ttest_rel(*pair).confidence_interval())
        assert difference["p_paired"] == close(stats.ttest_rel(*pair).pvalue)
        assert difference["p_unpaired"] == close(stats.ttest_ind(*pair, equal_var=False).pvalue)
    assert list(summary["anova"].values()) == close(tuple(stats.f_oneway(*samples)))
    cells = pandas.read_csv(tmp_path / "a/cells.csv")
    assert list(cells["mean"]) == close([sample.mean() for sample in samples])


def test_a_comparison_across_settings_says_so(muster):
    text = muster("sweep", "fire", "policy=claims,constrained,decoupled", "trials=5").stdout
    pairs = [line for line in text.splitlines() if " minus " in line]
    assert ["across settings" in line for line in pairs] == [False, True, True]


def test_the_table_in_the_file_and_words_that_change_it(toy_muster, tmp_path):
    (tmp_path / "s.toml").write_text("""
domain = "toy"
trials = 3
[sweep]
policy = ["wander", "HERD"]
size = [{label = "small", agents = 2, toy.ticks = 5}, {label = "large", agents = 6}]
exclude = [{policy = "herd", size = "large"}]
""")
    listed = lambda *words: keys_of(toy_muster.json("sweep", "s.toml", "--dry-run", *words))  # noqa: E731
    assert listed() == [("wander", "small"), ("wander", "large"), ("herd", "small")]
    assert listed("policy=herd") == [("small",)]
    assert listed("size=large", "seed=1,2,3", "--exclude", "seed=1,3") == [("wander", "large", 2)]
    summary = toy_muster.json("sweep", "s.toml", "agents=3")
    assert {cell["agents"] for cell in summary["cells"]} == {3}
    assert "[sweep]" in toy_muster("run", "s.toml", "--mode", "in-process").stderr


def test_lists_items_and_text_keep_their_values(toy_muster, tmp_path):
    words = ('faults=[{kill="coordinator",at=2,back=3}]', "faults.0.back=5,9", "policy=herd")
    summary = toy_muster.json(
        "sweep", "toy.toml", *words, "params.w=[1,2],[3]", 'name==1+1,"a, b"', "--out", "a"
    )
    assert len({cell["digest"] for cell in summary["cells"]}) == 2
    rows = pandas.read_csv(tmp_path / "a/trials.csv")
    assert set(rows["params.w"]) == {"[1, 2]", "[3]"}
    assert set(rows["name"]) == {"'=1+1", "a, b"}
    toy_muster("sweep", "a/scenario.toml", "--out", "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_no_column_is_overruled_by_another_key(toy_muster, tmp_path):
    def digests(*words):
        summary = toy_muster.json("sweep", "toy.toml", "policy=herd", "trials=3", *words)
        return sorted(cell["digest"] for cell in summary["cells"])

    def outages(*spans):
        return "faults=" + ",".join(f'[{{kill="coordinator",at={a},back={b}}}]' for a, b in spans)

    whole = outages((1, 3), (2, 3))
    expected = digests(outages((1, 5), (2, 5), (1, 9), (2, 9)))
    assert digests(whole, "faults.0.back=5,9") == digests("faults.0.back=5,9", whole) == expected
    assert digests(whole, "faults.0.back=9") == digests(outages((1, 9), (2, 9)))

    (tmp_path / "s.toml").write_text("""
domain = "toy"
[sweep]
agents = [3, 4]
size = [{label = "a", agents = 5}, {label = "b", toy.ticks = 5}]
""")
    assert "agents and size both set agents" in toy_muster("sweep", "s.toml", code=2).stderr
    cells = toy_muster.json("sweep", "s.toml", "agents=6,7")["cells"]
    assert [cell["agents"] for cell in cells] == [cell["keys"]["agents"] for cell in cells]


def test_one_exclusion_needs_no_list_and_a_fixed_key_is_not_compared(toy_muster, tmp_path):
    (tmp_path / "s.toml").write_text("""
domain = "toy"
[sweep]
size = [{label = "short", toy.ticks = 5}]
agents = [2, 3, 4]
exclude = {agents = 3}
""")
    summary = toy_muster.json("sweep", "s.toml")
    assert (keys_of(summary), summary["compare"]) == ([("short", 2), ("short", 4)], "agents")


def test_a_difference_over_fewer_trials_says_so(toy_muster):
    levels = 'size={label="a",trials=5},{label="b",trials=9,agents=2}'
    assert "over the first 5 trials" in toy_muster("sweep", "toy.toml", levels).stdout


def test_a_fault_that_no_trial_reaches_gets_a_warning(toy_muster):
    words = ("sweep", "toy.toml", "toy.ticks=5", "faults=[{kill=0,at=1}]")
    assert "warning" not in toy_muster(*words, "faults.0.at=0,4").stderr
    warning = toy_muster(*words, "faults.0.at=4,5,6").stderr
    assert "in 2 cells" in warning and "faults.0.at=5" in warning


def test_an_unplanned_fault_is_logged_with_its_cell(toy_muster, tmp_path):
    toy_muster(*SWEEP, "--shard", "1/1", "--out", "a", 'command=["false"]', code=1)
    assert "with agents=2 policy=wander: " in (tmp_path / "a/faults.log").read_text()


def test_a_cell_is_recorded_and_replayed(toy_muster, tmp_path):
    toy_muster(*SWEEP, "--out", "whole", "--record", 20)
    for shard, mode in (("1", "in-process"), ("2", "processes")):
        toy_muster(*SWEEP, "--shard", f"{shard}/2", "--out", shard, "--record", 22, "--mode", mode)
    toy_muster("merge", "1", "2", "--out", "merged")
    for folder, count in (("whole", 20), ("merged", 22)):
        for cell in "0123":
            verdict = toy_muster.json("replay", folder, "--cell", cell, "--verify")
            assert (verdict["verified"], verdict["rows"]) == (count, count)

    page = toy_muster("replay", "whole", "--cell", "policy=herd,agents=5").stdout
    assert page == "whole/cells/3/replay.html\n"
    assert "2  agents=5 policy=wander" in toy_muster("replay", "whole", code=2).stderr
    assert "2 cells" in toy_muster("replay", "whole", "--cell", "agents=5", code=2).stderr
    assert "0 cells" in toy_muster("replay", "whole", "--cell", "4", code=2).stderr
    shutil.copytree(tmp_path / "whole/cells/0", tmp_path / "whole/cells/1", dirs_exist_ok=True)
    assert "trials.csv has" in toy_muster("replay", "whole/cells/1/", "--verify", code=1).stdout
    shutil.rmtree(tmp_path / "whole/cells")
    assert "sweep --out DIR --record N" in toy_muster("replay", "whole", code=2).stderr


def test_swept_maps_travel_with_the_results(muster, tmp_path):
    (tmp_path / "maps").mkdir()
    write_map(tmp_path / "maps/a.map")
    write_map(tmp_path / "maps/b.map", block=".")
    words = ("fire.map=maps/a.map,maps/b.map", "agents=2,3", "fire.count=2", "trials=5")
    first = muster.json(
        "sweep", "fire", *words, "--exclude", "fire.map=maps/b.map,agents=3", "--out", "a"
    )
    shutil.rmtree(tmp_path / "maps")
    again = muster.json("sweep", "a/scenario.toml")
    assert (again["cells"], again["identity"]) == (first["cells"], first["identity"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["agents=3,0"], "with agents=0"),
        (["agnets=1,2"], "did you mean agents"),
        (["policy=herd,Herd"], "listed twice"),
        (["agents=1,"], "empty value"),
        (["sweep.agents=[1,2]"], "key=a,b"),
        (["agents"], "not key=value"),
        (["domain=toy,fire"], "one domain"),
        (['size={label="a",agents=1},{agents=2}'], "needs a label"),
        (["radio={loss=0.1},{loss=0.2}", "radio.loss=0"], "both set radio.loss"),
        (["agents=1,2", "--exclude", "seed=1"], "not a swept key"),
        (["agents=1,2", "--exclude", "agents=3"], "not among the swept values"),
        (["agents=1,2", "--exclude", "agents=1,2"], "every combination"),
        (["agents=1,2", "--compare", "seed"], "agents"),
        ([f"params.p{n}=1,2" for n in range(70)], "over the limit"),
        (["--shard", "0/2"], "from 1"),
        (["--shard", "3/2"], "from 1"),
        (["--shard", "2"], "I/N"),
        (["--slurm"], "--shards"),
    ],
)
def test_bad_sweeps_are_refused_before_any_work(toy_muster, tmp_path, words, message):
    assert message in toy_muster("sweep", "toy.toml", *words, "--out", "a", code=2).stderr
    assert not (tmp_path / "a").exists()


def test_modes_threads_shards_and_resume_change_nothing(toy_muster, tmp_path):
    toy_muster(*SWEEP, "--out", "whole", "--threads", 1)
    toy_muster(*SWEEP, "--out", "threads", "--threads", 7)
    toy_muster(*SWEEP, "--out", "processes", "--mode", "processes")
    toy_muster(*SWEEP, "--out", "resumed", code=1, **disk_of(9000))
    assert "--resume" in toy_muster("merge", "resumed", code=2).stderr
    toy_muster(*SWEEP, "--out", "resumed", "--resume")
    commands = [toy_muster.command(*SWEEP, "--shard", f"{i}/3", "--out", "shared") for i in "312"]
    assert [p.wait() for p in [subprocess.Popen(c, cwd=tmp_path) for c in commands]] == [0, 0, 0]
    toy_muster("merge", "shared")
    for shard in "12":
        toy_muster(*SWEEP, "--shard", f"{shard}/2", "--out", shard)
    toy_muster("merge", "2", "1", "--out", "merged")
    for name in ("threads", "processes", "resumed", "shared", "merged"):
        assert contents(tmp_path / name) == contents(tmp_path / "whole"), name
    assert (tmp_path / "merged/scenario.toml").exists()


def test_merge_names_what_is_wrong(toy_muster, tmp_path):
    for shard, folder in [(1, "a"), (2, "a"), (2, "b")]:
        toy_muster(*SWEEP, "--shard", f"{shard}/4", "--out", folder)
    toy_muster(*SWEEP, "--shard", "4/4", "--out", "b", code=1, **disk_of(3000))
    refusal = toy_muster("merge", "a", "b", "--out", "all", code=2).stderr
    for part in ("2/4 is doubled, in a and b", "3/4 is missing", "4/4 is unfinished"):
        assert part in refusal
    assert "1/4" not in refusal
    assert not (tmp_path / "all").exists()
    toy_muster(*SWEEP, "seed=2", "--shard", "3/4", "--out", "c")
    assert "seed is 2" in toy_muster("merge", "a", "c", "--out", "all", code=2).stderr
    assert "--resume" in toy_muster(*SWEEP, "--shard", "1/4", "--out", "a", code=2).stderr
    assert "4 shards" in toy_muster(*SWEEP, "--shard", "1/5", "--out", "a", code=2).stderr
    shutil.copy(tmp_path / "c/journal/shard-3.bin", tmp_path / "a/journal")
    assert "another scenario" in toy_muster("merge", "a", code=2).stderr


def test_many_trials_take_no_more_memory(toy_muster, tmp_path):
    def peak_kib(trials):
        words = ("toy.ticks=1", "agents=1", "policy=wander,herd", f"trials={trials}")
        command = toy_muster.command("sweep", "toy.toml", *words, "--threads", 1, "--out", trials)
        timed = subprocess.run(
            ["time", "-f", "%M", *command], cwd=tmp_path, capture_output=True, check=True
        )
        return int(timed.stderr.split()[-1])

    assert peak_kib(200_000) < peak_kib(5_000) + 1024


def test_a_slurm_task_uses_only_the_cores_that_it_was_given(toy_muster):
    environment = os.environ | {"SLURM_CPUS_ON_NODE": "1"}
    running = toy_muster.start("sweep", "toy.toml", "trials=10000000", env=environment)
    running.expect("[sweep]")
    assert psutil.Process(running.process.pid).num_threads() == 1
