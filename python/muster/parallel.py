"""One trial at a time, as a PettingZoo parallel environment."""

import copy
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from muster import _domains, _spaces
from muster._core import PolicyError, Settings
from muster._format import Floats, Moves
from muster._lanes import Lanes, View, known_options, scenario_of

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv[str, Any, Any], EzPickle):
    """Episodes are the scenario's trials in turn, as `muster run` would play them."""

    def __init__(self, scenario: str | os.PathLike[str], **keys: Any) -> None:
        EzPickle.__init__(self, scenario, **copy.deepcopy(keys))
        self._lanes = Lanes(scenario, 1, 1, **keys)
        self.metadata = {
            "name": f"muster_{self.settings['domain']}",
            "render_modes": ["rgb_array"],
            "render_fps": 10,
            "is_parallelizable": True,
        }
        self.render_mode = self._lanes.render_mode
        self.possible_agents = self._lanes.names
        self.agents = []
        self.observation_spaces = dict.fromkeys(
            self.possible_agents, self._lanes.observation_space()
        )
        self.action_spaces = {agent: self._lanes.action_space() for agent in self.possible_agents}
        self.state_space = self._lanes.state_space()

    @property
    def settings(self) -> Settings:
        return self._lanes.settings

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Starts the next trial; with a seed, that seed's trial 0; or `options["trial"]`."""
        view = self._lanes.reset(seed, known_options(options, ["trial"]).get("trial"))
        self.agents = list(self.possible_agents)
        return self._observations(view), self._infos(view)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An agent without an action does nothing. The last infos hold the trial's `result`."""
        team = self.possible_agents
        self._lanes.expect_running()
        view, results = self._lanes.step(self._moves(actions))
        terminated, truncated = (bool(flags[0]) for flags in self._lanes.endings(results))
        infos = self._infos(view)
        if results:
            self.agents = []
            for info in infos.values():
                info["result"] = results[0]
        return (
            self._observations(view),
            dict(zip(team, view.rewards[0].tolist(), strict=True)),
            dict.fromkeys(team, terminated),
            dict.fromkeys(team, truncated),
            infos,
        )

    def state(self) -> Floats:
        """What an all-seeing coordinator would see."""
        return self._lanes.state(0)

    def render(self) -> NDArray[np.uint8]:
        return self._lanes.render(0)

    def _moves(self, actions: Mapping[str, Any]) -> Moves:
        team = self.possible_agents
        if not isinstance(actions, Mapping):
            raise PolicyError(f"the actions must be a dict by agent, as in {{{team[0]!r}: ...}}")
        if not actions.keys() <= self.action_spaces.keys():
            stranger = next(agent for agent in actions if agent not in team)
            raise PolicyError(f"there is no agent {stranger!r}; the first is {team[0]!r}")
        return self._lanes.format.single_moves(
            [actions.get(agent) for agent in team],
            self._lanes.action_shape,
            lambda slot: f"{team[slot]} gave",
        )

    def _observations(self, view: View) -> ByAgent:
        own = self._lanes.format.split({name: part[0] for name, part in view.parts.items()})
        return dict(zip(self.possible_agents, own, strict=True))

    def _infos(self, view: View) -> ByAgent:
        infos: ByAgent = {agent: {} for agent in self.possible_agents}
        for name, array in view.facts.items():
            values = array[0].tolist() if array.ndim == 2 else array[0]
            if name == "action_mask":
                values = [_spaces.sampling_mask(self._lanes.format, mask) for mask in values]
            for info, value in zip(infos.values(), values, strict=True):
                info[name] = value
        return infos


def parallel_env(scenario: str | os.PathLike[str], **keys: Any) -> ParallelEnv:
    """A PettingZoo environment of a built-in scenario or a TOML file.

    `keys` override the scenario's, as in `agents=30, radio={"loss": 0.1}`, apart from
    `message_size`, `inbox_size`, `observation_size`, `discrete`, `flat`, `hearing` and
    `render_mode`.
    """
    domain = scenario_of(scenario, keys).settings()["domain"]
    kind: type[ParallelEnv] = _domains.addition(domain, "ParallelEnv") or ParallelEnv
    return kind(scenario, **keys)
