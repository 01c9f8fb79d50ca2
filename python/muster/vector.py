"""Many trials at once, through NumPy arrays."""

import copy
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from muster._core import Settings
from muster._format import Floats
from muster._lanes import Lanes

Flags = NDArray[np.bool_]


class VectorEnv(EzPickle):
    """Arrays start with the axes [lane, agent]. A lane whose trial ends starts its next at once."""

    def __init__(
        self, scenario: str | os.PathLike[str], lanes: int, threads: int, **keys: Any
    ) -> None:
        EzPickle.__init__(self, scenario, lanes, threads, **copy.deepcopy(keys))
        self._lanes = Lanes(scenario, lanes, threads, **keys)
        self.lanes = self._lanes.count
        self.agents = self._lanes.names
        self.single_observation_space = self._lanes.observation_space()
        self.single_action_space = self._lanes.action_space()

    @property
    def settings(self) -> Settings:
        return self._lanes.settings

    @cached_property
    def observation_space(self) -> spaces.Space[Any]:
        """Of a whole step; `single_observation_space` is that of one agent in one lane."""
        return self._batched(self.single_observation_space)

    @cached_property
    def action_space(self) -> spaces.Space[Any]:
        return self._batched(self.single_action_space)

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the next trials; with a seed, that seed's first; or from `options["trial"]`."""
        return self._lanes.format.observations(self._lanes.reset(seed, options)), {}

    def step(self, actions: Any) -> tuple[Any, Floats, Flags, Flags, dict[str, Any]]:
        """Returns observations, rewards, terminated and truncated by lane, and an info.

        If trials have ended, the info has their `lanes`, `results` and `final_observations`.
        """
        form, shape = self._lanes.format, self._lanes.action_shape
        parts, rewards, results = self._lanes.step(lambda seen: form.moves(actions, seen, shape))
        terminated, truncated = np.zeros((2, self.lanes), bool)
        info: dict[str, Any] = {}
        if results:
            ended = list(results)
            terminated[ended] = [self._lanes.terminated(result) for result in results.values()]
            truncated[ended] = ~terminated[ended]
            final = {name: part[ended] for name, part in parts.items()}
            info["lanes"] = ended
            info["results"] = list(results.values())
            info["final_observations"] = self._lanes.format.observations(final)
            self._lanes.restart(ended, parts)
        return self._lanes.format.observations(parts), rewards, terminated, truncated, info

    def state(self) -> Floats:
        """What a coordinator would see in each lane."""
        return np.stack([self._lanes.state(lane) for lane in range(self.lanes)])

    def render(self, lane: int = 0) -> NDArray[np.uint8]:
        return self._lanes.render(lane)

    def close(self) -> None:
        """For libraries that call it. Memory and threads go with the object."""

    def _batched(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        if isinstance(space, spaces.Dict):
            return spaces.Dict(list(zip(space, map(self._batched, space.values()), strict=True)))
        if isinstance(space, spaces.Discrete):
            return spaces.MultiDiscrete(np.full((self.lanes, len(self.agents)), space.n))
        return batch_space(batch_space(space, len(self.agents)), self.lanes)


def vector_env(
    scenario: str | os.PathLike[str], *, lanes: int = 256, threads: int = 0, **keys: Any
) -> VectorEnv:
    """`lanes` trials side by side; `keys` are as for `parallel_env`. 0 `threads` picks a count."""
    return VectorEnv(scenario, lanes, threads, **keys)
