import collections
import importlib
import multiprocessing
import os
import pickle
import sys
import threading
import types

import numpy as np
import pytest
from conftest import BUILD, ROOT, Program
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from python_package import package

WALKING = {"setting": "walking", "max_steps": 25}
VARIANTS = {
    "rover": ("rover", {"rover": {"steps": 25}}),
    "rover-talking": ("rover", {"rover": {"steps": 25}, "message_size": 3, "discrete": True}),
    "teleporting": ("fire", {"fire": {"max_steps": 25}}),
    "teleporting-discrete": ("fire", {"fire": {"count": 2}, "discrete": True}),
    "local": ("fire", {"fire": {"setting": "local", "max_steps": 25}, "message_size": 1}),
    "flat": ("rover", {"rover": {"steps": 25}, "message_size": 2, "flat": True, "hearing": True}),
    "flat-discrete": ("fire", {"fire": WALKING, "message_size": 2, "flat": True, "discrete": True}),
    "rounds": ("fire", {"fire": WALKING, "message_size": 1, "radio": {"rounds": 2}}),
    "crashes": ("fire", {"fire": WALKING, "faults": [{"crash": "agents", "rate": 0.1, "down": 2}]}),
    "with-a-team": ("fire", {"fire": WALKING, "team": [{"agents": 2, "policy": "claims"}]}),
    "spreading": ("fire-blaze", {"fire": {"max_steps": 25, "scouts": 1}, "discrete": True}),
    "walking": ("fire", {"fire": WALKING}),
    "walking-talking": ("fire", {"fire": WALKING, "message_size": 2, "discrete": True}),
}


@pytest.fixture(params=VARIANTS)
def make(request):
    scenario, keys = VARIANTS[request.param]
    return lambda: package.parallel_env(scenario, agents=5, **keys)


def episode(env, seed):
    yield env.reset(seed=seed)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    while env.agents:
        yield env.step({agent: env.action_space(agent).sample() for agent in env.agents})


@pytest.mark.filterwarnings("error")
def test_pettingzoo_accepts_it(make):
    parallel_api_test(make(), 100)
    parallel_seed_test(make, 100)


def test_two_live_environments_give_the_same_whole_episode(make):
    first = make()
    second = pickle.loads(pickle.dumps(first))
    list(episode(second, 3))
    pairs = list(zip(episode(first, 7), episode(second, 7), strict=True))
    assert len(pairs) > 1 and all(data_equivalence(*pair, exact=True) for pair in pairs)
    for (observations, *_), _ in pairs:
        assert all(first.observation_space(a).contains(o) for a, o in observations.items())
    assert not data_equivalence(list(episode(first, 8))[-1], pairs[-1][0], exact=True)


def test_it_renders_what_changes(make):
    env = make()
    frames = [env.render() for _ in episode(env, 1)]
    assert frames[0].dtype == np.uint8 and frames[0].shape[2] == 3
    assert (frames[0] != frames[-1]).any() and env.state_space.contains(env.state())


def test_rewards_add_up_to_the_damage():
    env = package.parallel_env("fire", discrete=True)
    _, *steps = episode(env, 1)
    _, _, terminated, truncated, infos = steps[-1]
    assert all(terminated.values()) and not any(truncated.values())
    assert sum(step[1]["fighter_0"] for step in steps) == -infos["fighter_0"]["result"]["damage"]


def test_messages_reach_those_in_range_after_the_delay():
    radio = {"model": "radius", "range": 30, "delay": 2}
    env = package.parallel_env(
        "rover", agents=8, radio=radio, message_size=2, **{"rover.start": "random"}
    )
    env.reset(seed=1)
    places = env.state()[2:34].reshape(8, 4)[:, :2]
    said = {f"rover_{n}": {"message": [n, 0.5]} for n in range(7)}
    assert not env.step(said)[0]["rover_0"]["mask"].any()
    assert not env.step({})[0]["rover_0"]["mask"].any()
    total = 0
    for own, seen in enumerate(env.step({})[0].values()):
        near = [n for n in range(7) if n != own and np.hypot(*(places[n] - places[own])) <= 30]
        heard = seen["mask"] == 1
        assert seen["sender"][heard].tolist() == near
        assert seen["messages"][heard].tolist() == [[n, 0.5] for n in near]
        assert (seen["age"][heard] == 3).all() and not seen["messages"][~heard].any()
        total += len(near)
    assert 0 < total < 49


@pytest.mark.parametrize("threads", [1, 3])
def test_lanes_play_the_same_trials_as_single_episodes(threads):
    keys = {"agents": 4, "fire": {"count": 2}, "discrete": True, "observation_size": 16}

    def choose(observations):
        return 5 + observations[..., 6::4].argmax(-1)

    lanes = package.vector_env("fire", lanes=37, threads=threads, **keys)
    observations, _ = lanes.reset(seed=5)
    ended = {}
    while len(ended) < 100:
        observations, rewards, terminated, truncated, info = lanes.step(choose(observations))
        assert terminated.nonzero()[0].tolist() == info.get("lanes", []) and not truncated.any()
        for row, lane in enumerate(info.get("lanes", [])):
            result = info["results"][row]
            assert result["trial"] % 37 == lane
            ended[result["trial"]] = (result, info["final_observations"][row], rewards[lane, 0])

    single = package.parallel_env("fire", seed=5, **keys)
    for trial, (result, last, reward) in ended.items():
        seen, _ = single.reset(options={"trial": trial})
        while single.agents:
            seen, rewards, _, _, infos = single.step({a: choose(o) for a, o in seen.items()})
        assert infos["fighter_0"]["result"] == result
        assert np.array_equal(list(seen.values()), last) and rewards["fighter_0"] == reward


def test_a_refused_action_changes_nothing():
    spoiled, clean = (package.vector_env("rover", lanes=40, agents=3) for _ in range(2))
    spoiled.reset(seed=1)
    clean.reset(seed=1)
    good = np.ones((40, 3, 2))
    bad = good.copy()
    bad[39, 2, 0] = np.nan
    for actions, reason in [(bad, "rover_2 at tick 0.*NaN"), (good[0], "shape"), ("x", "numbers")]:
        with pytest.raises(package.PolicyError, match=reason):
            spoiled.step(actions)
    assert np.array_equal(spoiled.step(good)[0], clean.step(good)[0])


def test_a_new_seed_keeps_the_scenario_as_it_was_given(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 4\nmap\n....\n@@@@\n")
    (tmp_path / "a.toml").write_text('domain = "fire"\nagents = 2\nfire.map = "a.map"\n')
    keys = collections.UserDict(count=2)
    env = package.parallel_env(tmp_path / "a.toml", fire=keys)
    expected = package.parallel_env(tmp_path / "a.toml", fire=keys, seed=7).reset()
    keys["count"] = 3
    assert pickle.loads(pickle.dumps(env)).settings["fire.count"] == 2
    for file in tmp_path.iterdir():
        file.unlink()
    assert data_equivalence(env.reset(seed=7), expected, exact=True)
    assert env.settings["seed"] == 7 and env.settings.get("absent", 1) == 1


@pytest.mark.parametrize("keys", [{}, {"discrete": True, "message_size": 5}])
def test_a_vector_env_has_spaces_and_can_be_sent_to_a_worker(keys):
    env = pickle.loads(pickle.dumps(package.vector_env("fire", lanes=3, agents=4, **keys)))
    env.reset()
    actions = env.action_space.sample()
    seen = env.step(actions)[0]
    assert env.observation_space.contains(seen)
    assert not keys or np.array_equal(seen["messages"][:, 0], actions["message"][:, 1:])
    env.close()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_an_environment_with_threads_goes_on_in_a_forked_process():
    envs = [package.vector_env("rover", lanes=64, threads=3, agents=2)]
    envs[0].reset()
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()

    def step_and_drop():
        return envs.pop().step(np.ones((64, 2, 2)))[0]

    child = context.Process(target=lambda: results.put(step_and_drop()))
    child.start()
    child.join()
    assert child.exitcode == 0 and np.array_equal(results.get(), step_and_drop())


def test_after_ctrl_c_in_a_step_no_ended_trial_is_stepped():
    env = package.vector_env("rover", lanes=2, agents=2, rover={"steps": 1})
    env.reset()
    episodes = env._lanes._episodes

    def interrupted(*moves):
        episodes.step(*moves)
        raise KeyboardInterrupt

    env._lanes._episodes = types.SimpleNamespace(step=interrupted, running_lanes=lambda: 2)
    with pytest.raises(KeyboardInterrupt):
        env.step(np.ones((2, 2, 2)))
    env._lanes._episodes = episodes
    with pytest.raises(RuntimeError, match="reset"):
        env.step(np.ones((2, 2, 2)))


def test_the_fire_helpers_take_any_row_and_refuse_the_wrong_one():
    fire = importlib.import_module("muster.fire")
    row = [7, 2, -1, -1, 3, 4, 2, 1, -1, -1, -1, -1]
    assert fire.view(row) == fire.view(np.repeat(row, 2)[::2]) == ((7, 2), None, [((3, 4), 2, 1)])
    assert fire.view(np.float32(row)).fires[0].intensity == 2
    for read, wrong in [(fire.view, [row, row]), (fire.view, [1]), (fire.state, row)]:
        with pytest.raises(ValueError, match="whole"):
            read(wrong)


def test_other_threads_run_during_a_step():
    env = package.vector_env("rover", lanes=512, threads=1)
    env.reset()
    actions = np.ones((512, 30, 2), np.float32)
    steps = []
    worker = threading.Thread(target=lambda: [steps.append(env.step(actions)) for _ in range(50)])
    # With so long an interval, this thread gets the GIL back only if the step gives it up.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    worker.start()
    done_meanwhile = len(steps)
    worker.join()
    sys.setswitchinterval(usual)
    assert done_meanwhile < 50


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"agnets": 3}, "did you mean agents"),
        ({"radio": {"loss": 2}}, "from 0 to 1"),
        ({"agents": None}, "agents: a scenario cannot hold None"),
        ({"faults": [{"kill": {1}}]}, "faults.0.kill: a scenario cannot hold"),
        ({"message_size": 8, "radio": {"max_bytes": 16}}, "32 bytes, so with radio.max_bytes = 16"),
        ({"message_size": 8, "radio": {"capacity": 31}}, "radio.capacity = 31"),
        ({"team": [{"agents": 30, "policy": "reactive"}]}, "leaves none"),
        ({"team": [{"agents": 1, "command": ["true"]}]}, "no `command`"),
        ({"autoreset_mode": "SameStep"}, "per_agent=True"),
        ({"autoreset_mode": "soon", "per_agent": True}, "NextStep"),
        ({"mesage_size": 2}, "did you mean message_size"),
        ({"discrete": "no"}, "True or False"),
        ({"lanes": 0}, "lanes = 0"),
        ({"lanes": 65537}, "to 65536"),
        ({"message_size": 16385}, "to 16384"),
        ({"agents": 20000, "lanes": 16, "message_size": 100}, "memory"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_bad_arguments_name_their_cause(keys, reason):
    with pytest.raises(package.InputError, match=reason):
        package.vector_env("rover", **keys)


@pytest.mark.parametrize(
    ("scenario", "keys", "sentence"),
    [
        ("fire", {"trials": 5}, "trials has no effect"),
        ("fire", {"load": "a.policy"}, "load has no effect"),
        ("fire", {"code": {"weights": "w.npz"}}, "code.weights has no effect"),
        ("fire", {"inbox_size": 2}, "inbox_size .* needs message_size"),
        ("fire", {"radio": {"loss": 0.5}}, "radio.loss .* needs message_size"),
        ("fire", {"fire": {"c1": 0.3}}, "fire.c1 .* needs policy=decoupled.* in team"),
        ("fire", {"policy": "mine.py:Mine"}, "policy has no effect"),
        ("rover", {"params": {"x": 1}}, "params.x has no effect"),
        ("fire-benchmark", {}, r"leaves out the scenario's \[sweep\] table"),
        ("fire", {"policy": "headquarters"}, "coordinator.policy=command-post adds it"),
    ],
)
def test_a_keyword_without_effect_is_named(scenario, keys, sentence):
    with pytest.warns(UserWarning, match=sentence) as caught:
        package.parallel_env(scenario, **keys)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_a_radio_that_limits_the_rewards_acts_without_messages():
    env = package.parallel_env("rover", radio={"model": "radius", "range": 9})
    assert env.settings["radio.range"] == 9


@pytest.mark.filterwarnings("error")
def test_the_callers_reward_is_never_idle():
    assert package.parallel_env("fire", fire={"reward": "D"}).settings["fire.reward"] == "D"
    package.parallel_env("rover", policy="reactive", rover={"reward": "G"})


@pytest.mark.parametrize("scenario", ["fire-outage", "fire-headquarters"])
def test_a_coordinators_faults_go_with_it(scenario):
    with pytest.warns(UserWarning) as caught:
        env = package.parallel_env(scenario)
    assert any("faults are left out" in str(warning.message) for warning in caught)
    assert env.reset(seed=3)[0] and not env.settings["faults"]


@pytest.mark.filterwarnings("error")
def test_a_coordinator_that_plays_keeps_its_faults():
    env = package.parallel_env("fire-headquarters", coordinator={"policy": "command-post"})
    assert len(env.settings["faults"]) == 1
    with pytest.raises(package.InputError, match="no coordinator"):
        package.parallel_env("fire", faults=[{"kill": "coordinator", "at": 1}])


def test_an_unknown_option_of_reset_is_refused():
    for env in (package.parallel_env("fire"), package.vector_env("fire", lanes=2)):
        with pytest.raises(package.InputError, match="no option 'trail'; it knows trial"):
            env.reset(options={"trail": 5})


def test_unseeded_copies_differ_unless_they_name_a_trial():
    def first_state(env, **arguments):
        env.reset(**arguments)
        return env.state().tobytes()

    original = package.parallel_env("fire")
    copies = [original, pickle.loads(pickle.dumps(original)), package.parallel_env("fire")]
    seeded = first_state(package.parallel_env("fire", seed=1))
    assert len({seeded, *map(first_state, copies)}) == 4
    assert first_state(package.parallel_env("fire"), options={"trial": 0}) == seeded
    again = package.parallel_env("fire", seed=original.settings["seed"])
    assert first_state(again) == original.state().tobytes()


def test_each_lane_can_have_a_seed_and_be_reset_alone():
    keys = {"agents": 2, "rover": {"steps": 4}}
    lanes = package.vector_env("rover", lanes=3, **keys)
    singles = [package.parallel_env("rover", **keys) for _ in range(3)]
    for seed, own in ((5, [{"seed": 5, "options": {"trial": n}} for n in range(3)]),
                      ([7, 8, 7], [{"seed": seed} for seed in (7, 8, 7)])):  # fmt: skip
        lanes.reset(seed=seed)
        for single, arguments in zip(singles, own, strict=True):
            single.reset(**arguments)
        for tick in range(3):
            if tick == 1:
                mask = np.array([False, True, False])
                seen, _ = lanes.reset(seed=[1, 9, 1], options={"reset_mask": mask})
                assert np.array_equal(seen[1, 0], singles[1].reset(seed=9)[0]["rover_0"])
                assert np.array_equal(seen[2, 0], last[2]["rover_0"])  # noqa: F821
            assert "lanes" not in lanes.step(np.ones((3, 2, 2)))[-1]
            last = [env.step(dict.fromkeys(env.agents, (1, 1)))[0] for env in singles]  # noqa: F841
        assert np.array_equal(lanes.state(), [single.state() for single in singles])
        assert lanes.state_space.contains(lanes.state())
        assert lanes.step(np.ones((3, 2, 2)))[-1]["lanes"] == [0, 2]
        assert lanes.step(np.ones((3, 2, 2)))[-1]["lanes"] == [1]


def test_the_mask_leaves_the_choices_that_do_something():
    env = package.vector_env("fire", lanes=9, discrete=True, fire={"setting": "local"})
    seen, info = env.reset(seed=1)
    assert np.array_equal(info["action_mask"][..., 5:], seen[..., 4::4] >= 0)
    assert info["action_mask"][..., :5].all() and not info["action_mask"].all()


def test_a_growing_state_keeps_one_shape():
    fire = importlib.import_module("muster.fire")
    env = package.vector_env("fire-blaze", lanes=4, agents=1)
    env.reset(seed=1)
    for _ in range(30):
        env.step(np.zeros((4, 1, 2)))
    counts = [len(fire.state(row).fires) for row in env.state()]
    assert env.state_space.contains(env.state()) and len(set(counts)) > 1
    assert 0 < fire.fuel(env.state()[0]).max() <= env.settings["fire.fuel"]


def test_a_domain_from_outside_the_tree_needs_nothing_in_python(tmp_path):
    script = f"""
import muster
from pettingzoo.test import parallel_api_test
env = muster.parallel_env("{ROOT}/examples/domain/beacon.toml", discrete=True, message_size=1)
parallel_api_test(env, 50)
print(env.possible_agents[0], env.action_space("seeker_0")["action"].n, env.render().std() > 0)
"""
    plugins = os.environ | {"MUSTER_PLUGINS": str(BUILD / "tests/libbeacon.so")}
    done = Program(BUILD / "muster-python", tmp_path)("-c", script, env=plugins)
    assert done.stdout.endswith("seeker_0 5 True\n")


def test_misuse_is_named():
    env = package.parallel_env("rover", agents=2, rover={"steps": 1}, discrete=True)
    with pytest.raises(RuntimeError, match="reset"):
        env.render()
    env.reset()
    for actions, reason in [
        ({"rover_2": 1}, "no agent"),
        ({"rover_1": 9}, "rover_1 gave 9, .* from 0 to 8"),
        ([1, 1], "dict by agent"),
    ]:
        with pytest.raises(package.PolicyError, match=reason):
            env.step(actions)
    assert all(env.step({})[3].values())
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})


def test_walking_as_the_city_says_reaches_a_fire_and_fights_it():
    fire = importlib.import_module("muster.fire")
    env = package.parallel_env("fire", agents=1, fire={"setting": "walking", "size": 40})
    city = fire.city(env.settings)
    for seed in range(5):
        seen, _ = env.reset(seed=seed)
        fires, (fighter,) = fire.state(env.state())
        target = fires[0].cell
        for _ in range((city.distance(fighter.cell, target) + 1) // 2 + 1):
            assert not fire.state(env.state()).fighters[0].fighting
            seen, *_ = env.step({"fighter_0": city.walk(fire.view(seen["fighter_0"]).here, target)})
        assert fire.state(env.state()).fighters == [(city.stand(target), 0, True)]
        assert fire.view(seen["fighter_0"]).post == target
    with pytest.raises(ValueError, match="outside"):
        city.walk((2, 2), (40, 2))


def test_discrete_choices_are_the_documented_actions():
    keys = {"lanes": 8, "agents": 1, "fire": {"count": 2}, "observation_size": 16}
    chooser = package.vector_env("fire", discrete=True, **keys)
    plain = package.vector_env("fire", **keys)
    chooser.reset(seed=1)
    rows = plain.reset(seed=1)[0][:, 0]
    actions = [[0, 0], [0, -1], [-1, 0], [1, 0], [0, 1]]
    actions += [rows[5, 4:6] - rows[5, :2], rows[6, 8:10] - rows[6, :2], [0, 0]]
    assert chooser.single_action_space.n == 8
    chooser.step(np.arange(8)[:, None])
    plain.step(np.array(actions)[:, None])
    assert np.array_equal(chooser.state(), plain.state())
