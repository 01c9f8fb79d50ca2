"""What this domain adds in Python, as muster/_domains.py lists it."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import EzPickle

from muster import parallel
from muster._checks import flag
from muster._core import InputError, PolicyError
from muster._format import Floats, Moves
from muster.parallel import ByAgent
from muster.pettingzoo._policies import adapt
from muster.pettingzoo._rows import Status
from muster.pettingzoo._translator import Translator, agents_of

__all__ = ["ParallelEnv", "adapt"]


class ParallelEnv(parallel.ParallelEnv):
    """The environment again, with its own names and spaces, behind Muster's radio and faults."""

    def __init__(self, scenario: str | os.PathLike[str], **keys: Any) -> None:
        if keys.get("observation_size") is not None:
            raise InputError("observation_size has no place here; the environment sets it")
        super().__init__(scenario, **{**keys, "flat": False})
        EzPickle.__init__(self, scenario, **{**self._ezpickle_kwargs, **keys})
        flat = flag("flat", keys.get("flat", False))
        width, message_size = self._lanes.action_shape[0], self._lanes.format.message_size
        # The slots of `team` come first, and play inside.
        own = agents_of(self.settings)[-len(self.possible_agents) :]
        self._translators = {one.name: Translator(one, width, message_size, flat) for one in own}
        self.possible_agents = list(self._translators)
        # The rest of the world's state is landmarks, which are only for the replay.
        self._state_size = 2 * self.settings["agents"] * ("pettingzoo.position" in self.settings)
        self.state_space = Box(-np.inf, np.inf, (self._state_size,))
        self.observation_spaces, self.action_spaces = {}, {}
        for name, translator in self._translators.items():
            self.observation_spaces[name] = translator.observation_space(
                self._lanes.observation_space()
            )
            self.action_spaces[name] = translator.action_space(self._lanes.action_space())

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        raw, infos = super().reset(seed, options)
        status = self._statuses(raw)
        self.agents = [name for name in raw if status[name] == Status.LIVE]
        return self._translated(raw, self.agents), {name: infos[name] for name in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        before = self.agents
        raw, rewards, _, _, infos = super().step(actions)
        over = any("result" in info for info in infos.values())
        status = self._statuses(raw)
        self.agents = [name for name in raw if status[name] == Status.LIVE and not over]
        named = [name for name in raw if name in before or name in self.agents]
        terminated = {name: status[name] in (Status.TERMINATED, Status.AWAY) for name in named}
        return (
            self._translated(raw, named),
            {name: rewards[name] for name in named},
            terminated,
            {name: name not in self.agents and not terminated[name] for name in named},
            {name: infos[name] for name in named},
        )

    def state(self) -> Floats:
        """The x and y of each agent, if the scenario has `pettingzoo.position`."""
        return super().state()[: self._state_size]

    def _moves(self, actions: Mapping[str, Any]) -> Moves:
        if not isinstance(actions, Mapping) or not actions.keys() <= self._translators.keys():
            raise PolicyError(f"the actions must be a dict by agent, of {self.possible_agents}")
        return super()._moves(
            {name: self._translators[name].reply(actions.get(name)) for name in self.agents}
        )

    def _statuses(self, raw: ByAgent) -> dict[str, int]:
        return {name: int(self._translators[name].row_of(own)[0]) for name, own in raw.items()}

    def _translated(self, raw: ByAgent, names: list[str]) -> ByAgent:
        return {name: self._translators[name].observation(raw[name]) for name in names}
