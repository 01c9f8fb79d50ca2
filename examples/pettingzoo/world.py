"""Robots on a grid look for a coin, which shows only from nearby. Each step costs 1."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

MOVES = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


class Grid(ParallelEnv[str, Any, int]):
    def __init__(self, robots: int = 4, size: int = 12) -> None:
        self.size, self.possible_agents = size, [f"robot_{n}" for n in range(robots)]

    def observation_space(self, agent: str) -> spaces.Box:
        return spaces.Box(-1, self.size - 1, (2, 2), np.int64)  # Its own cell, and the coin's.

    def action_space(self, agent: str) -> Any:
        return spaces.Discrete(len(MOVES))

    def reset(self, seed: int | None = None, options: Any = None) -> Any:
        self.agents, self.steps = list(self.possible_agents), 0
        rng = np.random.default_rng(seed)
        self.coin = rng.integers(self.size, size=2)
        self.cells = {name: rng.integers(self.size, size=2) for name in self.agents}
        return {name: self.observe(name) for name in self.agents}, {n: {} for n in self.agents}

    def observe(self, name: str) -> Any:
        near = abs(self.cells[name] - self.coin).max() <= 2
        return np.array([self.cells[name], self.coin if near else (-1, -1)])

    def step(self, actions: dict[str, int]) -> Any:
        self.steps += 1
        for name, action in actions.items():
            self.cells[name] = (self.cells[name] + MOVES[action]).clip(0, self.size - 1)
        found = {name: bool((self.cells[name] == self.coin).all()) for name in actions}
        late = dict.fromkeys(actions, self.steps >= 40)
        self.agents = [name for name in actions if not found[name] and not late[name]]
        seen = {name: self.observe(name) for name in actions}
        return seen, dict.fromkeys(actions, -1.0), found, late, {name: {} for name in actions}


def position(env: Grid, name: str) -> Any:
    return env.cells[name]


def coin(env: Grid) -> Any:
    return env.coin
