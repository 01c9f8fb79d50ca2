"""Environments with awkward habits, and policies for them, for test_pettingzoo.py."""

import os
import random

import muster
import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

BIG = 2**60 + 1
SEEN = spaces.Dict(
    {
        "exact": spaces.Box(-np.inf, np.inf, (2,), np.float64),
        "id": spaces.Box(0, 2**62, (), np.int64),
        "picture": spaces.Box(0, 255, (2, 3), np.uint8),
        "pair": spaces.Tuple([spaces.Discrete(3, start=-1), spaces.MultiBinary(2)]),
    }
)
MASKED = spaces.Dict({"action_mask": spaces.MultiBinary(4)})
DONE = spaces.Dict(push=spaces.Box(-1, 1, (1,), np.float64), gears=spaces.MultiDiscrete([2, 3]))


class Motley(ParallelEnv):
    """`old` leaves after two steps, and `young` comes after one and leaves after four."""

    possible_agents = ["old", "young"]

    def __init__(self, habit=""):
        self.habit, self.episodes = habit, 0
        if "MARK" in os.environ:
            open(os.environ["MARK"], "w").close()

    def observation_space(self, agent):
        return spaces.Text(3) if self.habit == "text" else SEEN if agent == "old" else MASKED

    def action_space(self, agent):
        return DONE if agent == "old" else spaces.Discrete(4, start=1)

    def observe(self):
        old = {"exact": [0.1, -np.inf], "id": BIG, "picture": np.full((2, 3), 255)}
        return {"old": old | {"pair": (-1, [1, 0])}, "young": {"action_mask": [1, 0, 1, 0]}}

    def reset(self, seed=None, options=None):
        self.agents, self.steps, self.seed = ["old"], 0, seed
        self.episodes += 1
        if self.habit == "global":
            random.seed(seed)
            np.random.seed(seed)
        return self.observe(), {}

    def place(self, agent):
        return (0, 0) if agent == "old" else (3, 0)

    def luck(self):
        if self.habit == "raise" and self.seed > 2 and self.steps == 3:
            raise OSError("the floor gave way")
        if self.habit in ("global", "unseeded") or (self.habit == "rare" and self.seed > 2):
            return random.random() + np.random.random()
        return self.episodes if self.habit == "stale" else self.seed % 7

    def step(self, actions):
        assert list(actions) == self.agents
        assert all(self.action_space(name).contains(act) for name, act in actions.items())
        assert actions.get("young", 1) in (1, 3)
        self.steps += 1
        paid = {n: (a["push"][0] if n == "old" else a) + self.luck() for n, a in actions.items()}
        ended = {name: self.steps == (2 if name == "old" else 4) for name in actions}
        self.agents = [["old", "young"], ["young"], ["young"], []][self.steps - 1]
        return self.observe(), paid, ended, dict.fromkeys(actions, False), {}


def motley_rule(agent, seen):
    return {"push": np.array([0.1]), "gears": np.array([1, 2])} if agent == "old" else 3


class Exact(muster.Policy):
    def act(self, seen):
        assert self.observation_space.contains(seen)
        assert self.tick in ((0, 1) if self.agent == "old" else (1, 2, 3))
        if self.agent == "old":
            assert seen["exact"].tolist() == [0.1, -np.inf] and seen["id"] == BIG
            assert seen["picture"].dtype == np.uint8 and seen["pair"][0] == -1
        return self.params.get("action", motley_rule(self.agent, seen))


class Chatty(muster.Policy):
    def act(self, seen):
        self.send(b"hello")
        return motley_rule(self.agent, seen)


class Batched(muster.BatchPolicy):
    def act(self, seen):
        rows = len(self.lanes)
        if self.agent == "young":
            return np.full(rows, 3)
        assert seen["picture"].shape == (rows, 2, 3) and (seen["id"] == BIG).all()
        return {"push": np.full((rows, 1), 0.1), "gears": [[1, 2]] * rows}


def plain_rule(space, seen):
    """Any slip in an observation changes the action."""
    return int(np.sum(seen, dtype=float) * 1000) % space.n


class Plain(muster.Policy):
    def act(self, seen):
        return plain_rule(self.action_space, seen)


class Sampler(muster.Policy):
    def act(self, seen):
        return self.action_space.sample()


def wall(env, one, other):
    return False
