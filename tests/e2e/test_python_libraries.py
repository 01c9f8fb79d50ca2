"""Gymnasium and SuperSuit accept the environments, and get right answers from them."""

import pickle

import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers
from pettingzoo.test import api_test, parallel_api_test, state_test
from pettingzoo.utils import parallel_to_aec
from python_package import package

ALONE = {"agents": 1, "fire": {"count": 1, "max_steps": 6}, "discrete": True}
TALKING = {"agents": 3, "rover": {"steps": 5}, "message_size": 2, "flat": True}


class Single(gymnasium.Env):
    """The one agent of a PettingZoo environment."""

    def __init__(self, **keys):
        self.inner = package.parallel_env("fire", **ALONE, **keys)
        self.observation_space = self.inner.observation_space("fighter_0")
        self.action_space = self.inner.action_space("fighter_0")

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.own(self.inner.reset(seed, options))

    def step(self, action):
        return self.own(self.inner.step({"fighter_0": action}))

    def own(self, parts):
        *rest, info = (part["fighter_0"] for part in parts)
        mask = info["action_mask"]
        return *rest, info | {"action_mask": mask["action"] if isinstance(mask, dict) else mask}


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric and normalized)")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("keys", [{}, {"message_size": 2}, {"message_size": 2, "flat": True}])
def test_gymnasium_accepts_an_agent(keys):
    check_env(Single(**keys), skip_render_check=True)


@pytest.mark.parametrize("keys", [{}, {"message_size": 1}])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_does_what_gymnasiums_own_vector_env_does(mode, keys):
    ours = package.vector_env("fire", lanes=5, per_agent=True, autoreset_mode=mode, **ALONE, **keys)
    theirs = SyncVectorEnv([lambda: Single(**keys)] * 5, autoreset_mode=mode)
    assert ours.action_space == theirs.action_space and ours.metadata["autoreset_mode"] == mode
    seeds = [3, 1, 4, 1, 5]
    assert data_equivalence(ours.reset(seed=seeds), theirs.reset(seed=seeds), exact=True)
    ours.action_space.seed(1)
    endings = np.zeros(2)
    for _ in range(40):
        actions = ours.action_space.sample()
        seen, rewards, *flags, info = ours.step(actions)
        assert data_equivalence((seen, np.float64(rewards), *flags, info), theirs.step(actions))
        endings += np.sum(flags, axis=1)
        if mode == AutoresetMode.DISABLED and (ended := np.any(flags, axis=0)).any():
            fresh = [env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)]
            assert data_equivalence(*fresh, exact=True)
    assert endings.all()


def test_the_agents_of_all_lanes_are_the_sub_environments():
    ours = pickle.loads(
        pickle.dumps(package.vector_env("rover", lanes=4, per_agent=True, **TALKING))
    )
    plain = package.vector_env("rover", lanes=4, **TALKING)
    assert isinstance(ours, gymnasium.vector.VectorEnv) and ours.num_envs == 12
    ours.reset(seed=2)
    plain.reset(seed=2)
    actions = ours.action_space.sample()
    for rows, lanes in zip(
        ours.step(actions)[:2], plain.step(actions.reshape(4, 3, -1)), strict=False
    ):
        assert np.array_equal(rows.ravel(), lanes.ravel())
    assert ours.state_space.contains(ours.state()) and len(ours.render()) == 12
    assert len({row.tobytes() for row in ours.reset(seed=list(range(12)))[0]}) == 12
    with pytest.raises(package.InputError, match="all the agents of a lane"):
        ours.reset(options={"reset_mask": np.arange(12) < 2})


def test_gymnasiums_vector_wrappers_work():
    env = package.vector_env("rover", lanes=2, per_agent=True, **TALKING)
    env = wrappers.RecordEpisodeStatistics(env)
    env = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.ClipAction(env)))
    env = wrappers.DictInfoToList(wrappers.DtypeObservation(env, np.float64))
    env.reset(seed=1)
    steps = [env.step(env.action_space.sample()) for _ in range(11)]
    assert all(env.observation_space.contains(step[0]) for step in steps)
    for tick, trial in ((4, 1), (10, 3)):
        info = steps[tick][-1][5]
        assert info["episode"]["l"] == 5 and info["result"]["trial"] == trial


def test_a_flat_observation_is_gymnasiums_flattening_of_the_dict():
    keys = {**TALKING, "seed": 1, "radio": {"rounds": 2}}
    flat, nested = (package.parallel_env("rover", **keys | {"flat": f}) for f in (True, False))
    flat.reset()
    nested.reset()
    row = flat.step({"rover_1": [1, 0, 0.5, -7]})[0]["rover_0"]
    parts = nested.step({"rover_1": {"action": [1, 0], "message": [0.5, -7]}})[0]["rover_0"]
    assert np.array_equal(row, gymnasium.spaces.flatten(nested.observation_space("rover_0"), parts))
    assert row[8:10].tolist() == [0.5, -7] and row[-1] == 1 and row.dtype == np.float32


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it_turn_by_turn_too():
    env = package.parallel_env("fire", agents=3, discrete=True, fire={"max_steps": 9})
    api_test(parallel_to_aec(env), 20)
    state_test(parallel_to_aec(env), env, 20)


@pytest.mark.parametrize("discrete", [False, True])
def test_supersuits_wrappers_work(discrete):
    env = package.parallel_env("rover", discrete=discrete, **TALKING)
    width = env.observation_space("rover_0").shape[0]
    env = env if discrete else supersuit.clip_actions_v0(supersuit.pad_action_space_v0(env))
    env = supersuit.dtype_v0(supersuit.flatten_v0(supersuit.pad_observations_v0(env)), np.float32)
    env = supersuit.black_death_v3(supersuit.frame_stack_v1(supersuit.agent_indicator_v0(env), 2))
    parallel_api_test(env, 12)
    lanes = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2)
    lanes.reset(seed=1)
    for _ in range(7):
        seen = lanes.step(np.array([lanes.action_space.sample() for _ in range(6)]))[0]
    assert seen.shape == (6, 2 * (width + 3))


def test_supersuits_unseeded_copies_play_different_episodes():
    env = supersuit.pettingzoo_env_to_vec_env_v1(package.parallel_env("fire", agents=1))
    seen, _ = supersuit.concat_vec_envs_v1(env, 3).reset()
    assert len({row.tobytes() for row in seen}) == 3
