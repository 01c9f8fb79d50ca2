"""Other people's environments as worlds."""

import csv
import importlib
import os
import re
import shutil

import numpy as np
import pytest
from conftest import ROOT
from pettingzoo.test import parallel_api_test
from python_package import package

worlds = importlib.import_module("worlds")

MOTLEY = ("any.toml", "pettingzoo.env=worlds.py:Motley", "trials=6")
IDLE = {"push": np.zeros(1), "gears": np.zeros(2, int)}
PLACED = "pettingzoo.position=worlds.py:Motley.place"
EXACT = (*MOTLEY, "policy=worlds.py:Exact")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/pettingzoo", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/e2e/worlds.py", tmp_path)
    (tmp_path / "any.toml").write_text('domain = "pettingzoo"')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)


def trials_of(muster, *words, out="out"):
    muster("run", *words, "--out", out)
    with open(muster.folder / out / "trials.csv") as file:
        return list(csv.DictReader(file))


def assert_a_plain_loop_agrees(trials, env, rule):
    for trial in trials:
        assert 0 <= int(trial["env_seed"]) < 2**31
        seen, _ = env.reset(seed=int(trial["env_seed"]))
        returns = dict.fromkeys(env.possible_agents, 0.0)
        while env.agents:
            seen, rewards, *_ = env.step({name: rule(name, seen[name]) for name in env.agents})
            for name, reward in rewards.items():
                returns[name] += float(reward)
        assert {name: float(trial[f"return.{name}"]) for name in returns} == returns
        assert float(trial["return"]) == pytest.approx(sum(returns.values()) / len(returns), 1e-14)
    assert len({trial["return"] for trial in trials}) > 1


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("mpe2.simple_spread_v4:parallel_env", {"N": 2, "max_cycles": 25}),
        ("mpe2.simple_speaker_listener_v4:parallel_env", {}),
        ("pettingzoo.sisl.pursuit_v6:parallel_env", {"n_pursuers": 2, "max_cycles": 10}),
        ("world.py:Grid", {"robots": 3, "size": 3}),
    ],
)
def test_a_plain_loop_gives_the_same_return(muster, name, args):
    words = [f"pettingzoo.env={name}", *(f"pettingzoo.args.{k}={v}" for k, v in args.items())]
    trials = trials_of(muster, "any.toml", *words, "policy=worlds.py:Plain", "trials=5")
    module, function = name.replace(".py:", ":").split(":")
    env = getattr(importlib.import_module(module), function)(**args)
    assert_a_plain_loop_agrees(
        trials, env, lambda agent, seen: worlds.plain_rule(env.action_space(agent), seen)
    )


@pytest.mark.parametrize(("policy", "habit"), [("Exact", "global"), ("Batched", "none")])
def test_agents_keep_their_spaces_and_their_lifetimes(muster, policy, habit):
    words = (*MOTLEY, f"policy=worlds.py:{policy}", f"pettingzoo.args.habit={habit}")
    assert_a_plain_loop_agrees(trials_of(muster, *words), worlds.Motley(habit), worlds.motley_rule)


def test_an_absent_agent_takes_the_idle_action(muster):
    trials = trials_of(muster, *MOTLEY, 'faults=[{kill="young", at=0}, {kill="old", at=0}]')
    assert_a_plain_loop_agrees(
        trials, worlds.Motley(), lambda agent, _: 1 if agent == "young" else IDLE
    )
    grid = ("grid.toml", "pettingzoo.args.robots=1", "pettingzoo.args.size=2", "trials=8")
    trials = trials_of(muster, *grid, "pettingzoo.idle=1", "faults=[{kill=0, at=0}]", out="grid")
    assert_a_plain_loop_agrees(trials, importlib.import_module("world").Grid(1, 2), lambda *_: 1)


@pytest.mark.parametrize("policy", ["random", "worlds.py:Sampler"])
def test_one_digest_in_both_modes(muster, policy):
    words = ("grid.toml", f"policy={policy}", "trials=6", "pettingzoo.args.robots=2")
    words += ("radio.loss=0.3", "faults=[{kill=1, at=2, back=5}]")
    expected = muster.json("run", *words, "--lanes", 4)["digest"]
    under_python = type(muster)(muster.path.with_name("muster-python"), muster.folder)
    alone = under_python.json("-P", "-m", "muster", "run", *words, "--mode=in-process", "--lanes=1")
    assert alone["digest"] == expected


def test_the_radio_matters(muster):
    words = ("sweep", "grid.toml", "radio.model=radius,none,line-of-sight", "trials=60")
    near, mute, walled = muster.json(*words, "pettingzoo.sight=worlds.py:wall")["cells"]
    assert near["ci95"][0] > mute["ci95"][1]
    assert walled["digest"] == mute["digest"]


def test_a_stored_run_repeats_and_replays_without_running_its_code(muster, tmp_path):
    first = muster.json("run", *EXACT, "--out", "out", "--record", 1)
    (tmp_path / "worlds.py").unlink()
    watched = os.environ | {"MARK": "ran"}
    assert (
        "only the radio and the faults" in muster("replay", "out", "--verify", env=watched).stdout
    )
    muster("replay", "out", env=watched)
    muster("report", "out", env=watched)
    assert not (tmp_path / "ran").exists()
    assert muster.json("run", "out/scenario.toml", env=watched)["digest"] == first["digest"]
    assert (tmp_path / "ran").exists()


def test_verification_follows_the_recorded_places_and_sight(muster):
    words = ("radio.model=line-of-sight", "pettingzoo.sight=worlds.py:wall", "radio.range=3")
    words += ("pettingzoo.args.robots=3", "pettingzoo.args.size=8", "trials=3")
    messages = muster.json("run", "grid.toml", *words, "--out", "out", "--record", 3)["messages"]
    verdict = muster.json("replay", "out", "--verify")
    assert verdict["verified"] == 3 and verdict["radio_and_faults_only"]
    assert verdict["deliveries"] > 0 and messages["delivered"] == 0


def test_a_message_to_an_agent_that_is_not_in_the_world_is_not_delivered(muster):
    words = (*MOTLEY, "policy=worlds.py:Chatty", "--out", "out", "--record", 1)
    messages = muster.json("run", *words)["messages"]
    # `old` speaks in ticks 0 and 1, and `young` hears it. `young` speaks in ticks 1 to 3, when
    # `old` is about to leave or has left, and the trial ends before its last message arrives.
    assert (messages["sent"], messages["delivered"]) == (6 * 5, 6 * 2)
    assert messages["dropped"]["dead"] == 6 * 2
    assert muster.json("replay", "out", "--verify")["verified"] == 1


def test_processes_have_the_environments_names(muster):
    log = muster("run", *MOTLEY, "faults=[{kill=1, at=1}]").stderr
    assert "killing young at tick 1" in log


def test_a_method_serves_as_a_function(muster):
    words = (PLACED, "radio.model=radius", "radio.range=2")
    messages = muster.json("run", *MOTLEY, "policy=worlds.py:Chatty", *words)["messages"]
    assert messages["dropped"]["range"] == 6 * 4 and messages["delivered"] == 6


def test_its_keys_are_shown_and_documented(muster):
    shown = muster("show", "grid.toml").stdout
    keys = set(re.findall(r"^(?:# )?(pettingzoo\.\w+)", shown, re.M))
    page = (ROOT / "docs/pettingzoo.md").read_text()
    assert len(keys) == 9 and all(f"`{key}" in page for key in keys)
    assert "# Its keyword arguments\npettingzoo.args.robots = 4" in shown


def test_a_sweep_may_change_the_number_of_agents(muster):
    muster("run", "grid.toml", "policy=random", "trials=2", "--out", "out")
    cells = muster.json("sweep", "out/scenario.toml", "pettingzoo.args.robots=1,2")["cells"]
    assert [cell["agents"] for cell in cells] == [1, 2]
    assert "return.robot_1" in cells[1]["columns"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("pettingzoo.args.habit=unseeded",), "does not repeat under its seed"),
        (("pettingzoo.args.habit=stale",), "two copies differ in their rewards"),
        (("pettingzoo.args.habit=rare", "trials=400"), "does not repeat under its seed"),
        (("pettingzoo.args.habit=text",), "it has a Text space"),
        (("pettingzoo.args.habbit=1",), "unexpected keyword argument 'habbit'"),
        (("pettingzoo.env=worlds.py:Motly",), "has no function Motly"),
        (("pettingzoo.env=mpe2.simple_v3:env",), "name a parallel_env"),
        (("pettingzoo.env=mpe2.simple_spread_v1:parallel_env",), "mean mpe2.simple_spread_v4?"),
        (("pettingzoo.idle=9",), "pettingzoo.idle = [9.0]: for old"),
        (("radio.model=radius",), "it needs the agents' positions"),
        (("agents=5",), "the environment has 2"),
        (("pettingzoo.landmarks.a=worlds.py:Motley.luck",), "needs the agents' positions too"),
        (("pettingzoo.landmarks.a=3",), "name the function too"),
        ((PLACED, "pettingzoo.landmarks.a=worlds.py:Motley.luck"), "a gave 1, not x and y"),
    ],
)
def test_bad_input_is_named(muster, words, message):
    assert message in muster("run", *MOTLEY, *words, code=2).stderr


def test_an_exception_ends_the_run_with_its_traceback_and_trial(muster):
    log = muster("run", *MOTLEY, "pettingzoo.args.habit=raise", code=1).stderr
    assert "trial 0" in log and "in luck" in log and "OSError: the floor gave way" in log
    assert "must give an action of Dict" in muster("run", *EXACT, "params.action=7", code=1).stderr


@pytest.mark.parametrize("form", [{}, {"message_size": 2}, {"message_size": 2, "flat": True}])
def test_it_is_an_environment_again_with_the_radio_added(form):
    env = package.parallel_env("grid.toml", pettingzoo={"args": {"size": 4}}, **form)
    assert env.possible_agents == [f"robot_{n}" for n in range(4)]
    parallel_api_test(env, num_cycles=100)
    assert env.observation_space("robot_0").contains(env.reset()[0]["robot_0"])
    assert env.state_space.contains(env.state()) and env.state().shape == (8,)


def test_the_environment_has_the_radio_and_the_faults():
    faults = [{"kill": "robot_2", "at": 0}]
    env = package.parallel_env("grid.toml", message_size=1, radio={"range": 99}, faults=faults)
    before, _ = env.reset(seed=1)
    seen, *_ = env.step({name: {"action": 1, "message": [7]} for name in env.agents})
    assert env.observation_space("robot_0").contains(seen["robot_0"])
    assert seen["robot_0"]["sender"].tolist() == [1, 3, -1]
    moved = {n: (seen[n]["observation"] != before[n]["observation"])[0].any() for n in seen}
    assert not moved["robot_2"] and any(moved.values())


def test_a_return_that_is_cut_off_is_no_lower_bound(muster):
    words = ("grid.toml", "policy=random", "pettingzoo.max_steps=2,3", "trials=2")
    text = muster("sweep", *words).stdout
    assert "covers only the steps played" in text and "cut off [1]" in text
    assert "lower bound" not in text
