# ruff: noqa: F811
import json
import os
import re

import pandas as pd
import pytest
from conftest import BUILD, Program
from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import FIRE, GREEDY, ROVER, package


@pytest.mark.parametrize(
    "words",
    [
        (*FIRE, GREEDY),
        (*FIRE, "policy=greedy.py:Dispatcher", 'faults=[{kill="coordinator",at=1,back=3}]'),
        (*FIRE, "policy=decoupled", 'team=[{agents=1,policy="greedy.py:Greedy"}]'),
        (*FIRE, "fire.fallback=greedy.py:Greedy", 'faults=[{kill="coordinator",at=1}]'),
        (*ROVER, "policy=spread.py:Spread"),
    ],
)
def test_one_result_whatever_the_mode_and_lanes(muster, in_process, words):
    assert muster.json("run", *words, "--lanes", 4)["digest"] == in_process(*words, "--lanes", 1)


def test_params_and_the_team_change_the_result(in_process):
    mixed = 'team=[{agents=1,policy="decoupled"}]'
    others = [(), ("params.fierceness=-3",), (mixed,), ("seed=2",)]
    assert len({in_process(*FIRE, GREEDY, *more) for more in others}) == len(others)


def test_lanes_and_batches_have_the_same_generators_rewards_and_messages(write, in_process):
    write("""
        def move(rng, reward, inbox):
            return rng.random(), reward + sum(m.sender + m.age + m.data[0] for m in inbox) / 99

        class Single(muster.Policy):
            def act(self, observation):
                if self.rng.random() < 0.5:
                    self.send(bytes([self.tick, self.slot]))
                return move(self.rng, self.reward, self.inbox)

        class Batch(muster.BatchPolicy):
            def act(self, observations):
                for row, lane in enumerate(self.lanes):
                    if self.rngs[lane].random() < 0.5:
                        self.send(row, bytes([self.tick, self.slot]))
                return [move(self.rngs[lane], float(self.rewards[row]), self.inbox(row))
                        for row, lane in enumerate(self.lanes)]
        """)
    single = in_process(*ROVER, "policy=mine.py:Single")
    assert single == in_process(*ROVER, "policy=mine.py:Batch")
    assert single != in_process(*ROVER, "policy=mine.py:Single", "radio.model=none")


def test_a_policy_meets_as_processes_what_it_met_in_training(write, folder):
    write("""
        def rule(seen):
            heard = (seen["messages"][:, 0] + seen["sender"] + seen["age"]) @ seen["mask"]
            own = seen["observation"].sum()
            return {"action": int(heard + own) % 9, "message": [own, 1] if own % 3 else None}

        class Talker(muster.Policy):
            message_size, observation_size, discrete = 2, 12, True
            def act(self, observation):
                return rule(observation)
        """)
    names = {}
    exec((folder / "mine.py").read_text(), names)
    keys = {"agents": 4, "radio": {"model": "radius", "loss": 0.3, "delay": 1}}
    keys["fire"] = {"setting": "walking", "max_steps": 30}
    rows = package.run("fire", policy="mine.py:Talker", trials=3, **keys).trials
    env = package.parallel_env(
        "fire", seed=1, message_size=2, observation_size=12, discrete=True, **keys
    )
    for row in rows:
        seen, _ = env.reset()
        while env.agents:
            seen, *_, infos = env.step({agent: names["rule"](own) for agent, own in seen.items()})
        assert infos["fighter_0"]["result"].items() <= row.items()
        assert row["messages_delivered"] > 0 < row["dropped_loss"]


def test_a_sweep_gives_each_agent_a_process(write, folder):
    write("""
        import os, pathlib
        slots = set()

        class Spy(muster.Policy):
            def act(self, observation):
                slots.add(self.slot)
                assert len(slots) == 1 and "seed" not in self.settings
                return self.params["move"]["size"], 0
        """)
    axes = {"params.move.size": [0, 1.5]}
    result = package.sweep(
        "rover", axes, policy="mine.py:Spy", agents=2, trials=3, rover={"steps": 9}
    )
    cells, trials = pd.DataFrame(result.cells), pd.DataFrame(result.trials)
    means = trials.groupby("params.move.size")["score"].mean()
    assert means.tolist() == pytest.approx(cells["mean"].tolist()) and means.nunique() == 2


def test_run_returns_what_the_command_gives(muster):
    result = package.run("fire", trials=20, fire={"intensities": [1, 2]}, name='a, "b"', lanes=3)
    expected = muster.json("run", "fire", "trials=20", "fire.intensities=[1,2]")
    assert result.summary["digest"] == expected["digest"] and result.summary["name"] == 'a, "b"'
    assert pd.DataFrame(result.trials)["damage"].mean() == pytest.approx(expected["mean"])
    with pytest.raises(package.InputError, match=r"^agnets = 3: .* did you mean agents"):
        package.run("fire", agnets=3)
    with pytest.raises(package.InputError, match="needs a folder"):
        package.run("fire", record=1)


def test_each_axis_is_a_column_of_its_own_type():
    axes = {"agents": [3], "fire": {"travel": {"fitted": [False, True]}}}
    result = package.sweep("fire", axes, trials=2, policy="decoupled")
    assert [(c["agents"], c["fire.travel.fitted"]) for c in result.cells] == [(3, False), (3, True)]
    assert len(pd.DataFrame(result.trials).query("agents == 3")) == 4
    with pytest.raises(package.InputError, match="both an axis and a keyword"):
        package.sweep("fire", axes, agents=5)
    with pytest.raises(package.InputError, match="list of values"):
        package.sweep("fire", {"agents": []})


def test_values_keep_their_type_on_the_way_to_a_policy_and_back(write):
    write("""
        class Mine(muster.Policy):
            def act(self, observation):
                assert self.params["lr.actor"] == 1 and self.params["net"] == {"a.b": [1, "2"]}
                self.log(repr(self.params["tag"]), 1)
        """)
    tags = ["1.10", "1.1", "true", "=1+1", "a, b", " ", 2, 2.5, False]
    params = {"lr.actor": 1, "net": {"a.b": [1, "2"]}}
    keys = {"agents": 1, "trials": 1, "rover": {"steps": 1}, "mode": "in-process"}
    result = package.sweep(
        "rover", {"params.tag": tags}, policy="mine.py:Mine", params=params, **keys
    )
    for table in (result.cells, result.trials, result.curve):
        assert [repr(row["params.tag"]) for row in table] == [repr(tag) for tag in tags]
    assert all(row[f"log.{row['params.tag']!r}"] == 1 for row in result.trials)
    for call in (package.run, package.sweep, package.parallel_env):
        with pytest.raises(package.InputError, match="params.x: a scenario cannot hold None"):
            call("fire", params={"x": None})


@pytest.mark.parametrize("method", ["__init__(self)", "act(self, observation)"])
def test_an_exception_names_its_trial_in_every_mode(muster, write, folder, method):
    write(f"""
        class Base(muster.Policy):
            def act(self, observation): pass
        class Mine(Base):
            def {method}:
                assert self.rng.random() > 0.002 + 0.2 * ("{method}" < "a")
        """)
    words = ("run", "rover", "agents=1", "trials=20", "policy=mine.py:Mine", "--lanes", 20)
    python = Program(BUILD / "muster-python", folder)
    inside = python("-Pm", "muster", *words, "--mode", "in-process", code=1).stderr
    place = re.search(r"rover_0 at tick \d+ of trial [1-9]\d*", inside)[0]
    assert place in muster(*words, code=1).stderr


def test_an_exception_shows_its_traceback_under_the_agents_name(muster, write):
    write("""
        class Broken(muster.Policy):
            def act(self, observation):
                return 1 / (self.slot + self.tick - 2 or self.slot - 1), 0
        """)
    said = muster("run", *ROVER, "policy=mine.py:Broken", code=1).stderr
    assert (
        "rover_1 at tick 1 of trial 0" in said
        and "ZeroDivisionError" in said
        and 'mine.py", line 5' in said
    )
    assert "return 1 / (self.slot" in said and "_players.py" not in said


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def act(self, o): return 1", "act returned 1, but must give 2 numbers"),
        ("def act(self, o): self.send('text')", "a message must be bytes or an array, not str"),
        ("def act(self, o): raise SystemExit", "SystemExit"),
        ("discrete = True\n def act(self, o): return o", "shape (8,), but must give a whole"),
    ],
)
def test_mistakes_in_play_are_named(muster, write, source, reason):
    write("class Mine(muster.Policy):\n " + source)
    assert reason in muster("run", *ROVER, "agents=1", "policy=mine.py:Mine", code=1).stderr


def test_what_a_policy_prints_or_writes_is_kept_and_stays_out_of_the_results(write, folder):
    write("""
        log = open("log", "w")
        class Mine(muster.Policy):
            def act(self, observation):
                print("tick", self.tick)
                log.write("x")
        """)
    words = ("run", *ROVER, "policy=mine.py:Mine", "--mode", "in-process", "--json")
    done = Program(BUILD / "muster-python", folder)("-Pm", "muster", *words, "--threads", 1)
    assert json.loads(done.stdout)["agent_steps"] == len((folder / "log").read_text())
    assert "tick 11" in done.stderr


def test_a_coordinator_may_leave_an_agent_without_work(write, in_process):
    write("""
        class Mine(muster.Coordinator):
            def act(self, state):
                return [(1, 0), self.params.get("rest"), (0, 1)]
        """)
    words = (*ROVER, "policy=mine.py:Mine")
    assert in_process(*words) == in_process(*words, "params.rest=[0,0]")


def test_choosing_a_fire_out_of_sight_waits_whatever_the_other_lanes_see(write, in_process):
    write("""
        class Mine(muster.Policy):
            discrete = True
            def act(self, observation):
                return 5 + self.tick % 3
        """)
    words = (*FIRE, "policy=mine.py:Mine", "fire.setting=local", "fire.max_steps=6")
    assert in_process(*words, "--lanes", 1) == in_process(*words, "--lanes", 6)


def test_the_bases_decide_the_role_and_not_the_name(write, in_process):
    write("from greedy import Greedy\nclass NoCoordinator(Greedy): pass")
    assert in_process(*FIRE, "policy=mine.py:NoCoordinator") == in_process(*FIRE, GREEDY)


def test_bad_names_are_refused_before_anything_runs(muster, write):
    write("", "other/greedy.py")
    twin = 'team=[{agents=1,policy="other/greedy.py:Greedy"}]'
    for words, reason in [
        (["policy=absent.py:A"], "absent.py"),
        (["policy=greedy.py"], "name the class"),
        ([GREEDY, twin], "rename"),
        ([GREEDY, "--mode", "in-process"], "python3 -m muster"),
    ]:
        assert reason in muster("run", *FIRE, *words, code=2).stderr
    bare = {**os.environ, "MUSTER_PYTHON": "/usr/bin/python3", "PYTHONPATH": ""}
    assert "./dev python" in muster("run", *FIRE, GREEDY, code=2, env=bare).stderr


def test_a_file_as_windows_saves_it_beside_its_scenario(muster, folder, in_process):
    home = folder / "mé 1"
    home.mkdir()
    source = (
        folder / "greedy.py"
    ).read_text() + "import helper\nclass Boss(\n Dispatcher,\n): pass\n"
    (home / "my.v2.PY").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    (home / "helper.py").write_text("")
    (home / "s.toml").write_text('domain = "fire"\npolicy = "my.v2.PY:Boss"\n')
    digest = muster.json("run", home / "s.toml", *FIRE[1:])["digest"]
    assert digest == in_process(*FIRE, "policy=greedy.py:Dispatcher")


def test_results_keep_the_code_and_never_run_it(muster, write, folder):
    write("""
        open("ran", "w").close()
        class Mine(muster.Policy):
            def act(self, observation):
                return float(self.settings.file("code.weights")), 0
        """)
    (folder / "w.txt").write_text("0.7")
    words = (*ROVER, "policy=mine.py:Mine", "code.weights=w.txt")
    digest = muster.json("run", *words, "--out", "out", "--record", 1)["digest"]
    (folder / "w.txt").write_text("0.2")
    muster("run", *words, "--out", "out", "--resume", code=2)
    for name in ("mine.py", "w.txt", "ran"):
        (folder / name).unlink()
    muster("report", "out")
    muster("replay", "out", "--verify")
    assert not (folder / "ran").exists()
    assert muster.json("run", "out/scenario.toml")["digest"] == digest


def test_a_host_that_lacks_the_file_gets_it_from_the_world(muster, folder, in_process):
    words = (*FIRE, "policy=greedy.py:Dispatcher", "fire.fallback=greedy.py:Greedy")
    words += ('faults=[{kill="coordinator",at=2,back=4}]',)
    expected = in_process(*words)
    muster("keys", "keys")
    world = muster.start("world", *words, "--bind", "tcp://127.0.0.1:*", "--keys", "keys", "--json")
    endpoint = re.search(r"tcp://\S+", world.expect("listening"))[0]
    (folder / "greedy.py").unlink()
    for role in (["agent", "--count", 3], ["coordinator"]):
        muster.start(*role, "--connect", endpoint, "--keys", "keys")
    assert world.finish()["digest"] == expected


def test_a_class_stands_for_its_file_even_one_called_random(write, folder, in_process):
    write(
        """
        class Mine(muster.Policy):
            def act(self, observation):
                return self.rng.uniform(-1, 1, 2)

        if __name__ == "__main__":
            run = muster.run("rover", policy=Mine, agents=3, trials=5, rover={"steps": 12})
            print(run.summary["digest"])
        """,
        "random.py",
    )
    printed = Program(BUILD / "muster-python", folder)("-P", "random.py").stdout
    assert printed.strip() == in_process(*ROVER, "policy=random.py:Mine")
