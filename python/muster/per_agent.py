"""The agents of many trials, as the sub-environments of a Gymnasium vector environment."""

import copy
import os
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle, seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from muster._core import InputError, Settings
from muster._format import Floats, Parts
from muster._lanes import Flags, Lanes, Results, View, known_options, reset_mask
from muster._schedule import Seeds, checked_seed


class AgentVectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any], EzPickle):
    """Sub-environment `lane * len(agents) + k` is `agents[k]` in that lane."""

    def __init__(
        self,
        scenario: str | os.PathLike[str],
        lanes: int,
        threads: int,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **keys: Any,
    ) -> None:
        EzPickle.__init__(self, scenario, lanes, threads, autoreset_mode, **copy.deepcopy(keys))
        modes = [mode.value for mode in AutoresetMode]
        if autoreset_mode not in [*AutoresetMode, *modes]:
            raise InputError(f"autoreset_mode = {autoreset_mode!r}: must be one of {modes}")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._lanes = Lanes(scenario, lanes, threads, **keys)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": ["rgb_array"],
            "render_fps": 10,
        }
        self.render_mode = self._lanes.render_mode
        self.lanes = self._lanes.count
        self.agents = self._lanes.names
        self.num_envs = self.lanes * len(self.agents)
        self.single_observation_space = self._lanes.observation_space()
        self.single_action_space = self._lanes.action_space()
        self.single_state_space = self._lanes.state_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.state_space = batch_space(self.single_state_space, self.num_envs)
        self._resting: list[int] = []  # The lanes that start anew in the next step.

    @property
    def settings(self) -> Settings:
        return self._lanes.settings

    def reset(
        self, *, seed: Seeds = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """As `VectorEnv.reset`. `options["reset_mask"]` has a flag for each sub-environment."""
        options = known_options(options, ["trial", "reset_mask"])
        mask = self._lane_mask(reset_mask(options, self.num_envs))
        view = self._lanes.reset(self._lane_seeds(seed), options.get("trial"), mask)
        if seed is not None:
            self._np_random, self._np_random_seed = seeding.np_random(self.settings["seed"])
        self._resting = [lane for lane in self._resting if mask is not None and not mask[lane]]
        return self._observations(view.parts), self._info(view.facts)

    def step(self, actions: Any) -> tuple[Any, Floats, Flags, Flags, dict[str, Any]]:
        lanes = self._lanes
        lanes.expect_running(len(self._resting))
        view, results = lanes.step(
            lanes.format.moves(actions, (self.num_envs,), lanes.action_shape)
        )
        ending = self._results(results) if results else {}
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            starting, self._resting = self._resting, list(results)
            if starting:
                view.rewards[starting] = 0
                lanes.restart(starting, view)
        elif self.autoreset_mode == AutoresetMode.SAME_STEP and results:
            ending = self._final(view, ending)
            lanes.restart(list(results), view)
        terminated, truncated = (flags.repeat(len(self.agents)) for flags in lanes.endings(results))
        info = self._info(view.facts) | ending
        return self._observations(view.parts), view.rewards.ravel(), terminated, truncated, info

    def state(self) -> Floats:
        """For each sub-environment, what an all-seeing coordinator would see in its lane."""
        return self._lanes.states().repeat(len(self.agents), axis=0)

    def render(self) -> tuple[Any, ...]:
        """The agents of a lane share one picture."""
        pictures = map(self._lanes.render, range(self.lanes))
        return tuple(picture for picture in pictures for _ in self.agents)

    def _lane_mask(self, mask: Flags | None) -> Flags | None:
        if mask is None:
            return None
        teams = mask.reshape(self.lanes, -1)
        if (teams != teams[:, :1]).any():
            raise InputError("reset_mask must pick all the agents of a lane, or none of them")
        return teams[:, 0]

    def _lane_seeds(self, seed: Seeds) -> Seeds:
        """Gymnasium lists a seed for each sub-environment, but a lane has only one."""
        if not isinstance(seed, list | tuple | range | np.ndarray) or len(seed) != self.num_envs:
            return seed
        size = len(self.agents)
        teams = (seed[start : start + size] for start in range(0, self.num_envs, size))
        return [_blend([checked_seed(own) for own in team if own is not None]) for team in teams]

    def _rows(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.num_envs, *array.shape[2:])

    def _observations(self, parts: Parts) -> Any:
        return self._lanes.format.observations({k: self._rows(part) for k, part in parts.items()})

    def _info(self, facts: Parts, valid: Flags | None = None) -> dict[str, Any]:
        """As in Gymnasium, `_name` says which sub-environments have a `name`."""
        info = {}
        for name, array in facts.items():
            rows = self._rows(array)
            info[name] = rows if valid is None else (rows.T * valid).T
            info[f"_{name}"] = np.ones(self.num_envs, bool) if valid is None else valid.copy()
        return info

    def _results(self, results: Results) -> dict[str, Any]:
        by_lane: dict[str, Any] = {}
        for lane, result in results.items():
            self._add_info(by_lane, {"result": result}, lane)

        def for_each_agent(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: for_each_agent(member) for name, member in value.items()}
            return value[: self.lanes].repeat(len(self.agents))

        return dict(for_each_agent(by_lane))

    def _final(self, view: View, ending: dict[str, Any]) -> dict[str, Any]:
        ended = ending["_result"]
        rows = ended.nonzero()[0]
        last = {name: self._rows(part)[rows] for name, part in view.parts.items()}
        observations = np.full(self.num_envs, None, object)
        for row, observation in zip(rows, self._lanes.format.split(last), strict=True):
            observations[row] = observation
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._info(view.facts, ended) | ending,
            "_final_info": ended.copy(),
        }


def _blend(seeds: list[int]) -> int | None:
    if len(set(seeds)) <= 1:
        return seeds[0] if seeds else None
    return int(np.random.SeedSequence(seeds).generate_state(1, np.uint64)[0]) >> 1
