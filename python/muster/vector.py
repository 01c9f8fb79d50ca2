"""Many trials at once, through NumPy arrays."""

import copy
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from muster._checks import flag
from muster._core import InputError, Settings
from muster._format import Floats
from muster._lanes import Flags, Lanes, known_options, reset_mask, scenario_of
from muster._schedule import Seeds
from muster.per_agent import AgentVectorEnv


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
        self.single_state_space = self._lanes.state_space()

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

    @cached_property
    def state_space(self) -> spaces.Space[Any]:
        return batch_space(self.single_state_space, self.lanes)

    def reset(
        self, seed: Seeds = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts the next trials; with a seed, that seed's first; or from `options["trial"]`.

        `seed` may list one for each lane, and `options["reset_mask"]` may pick the lanes.
        """
        options = known_options(options, ["trial", "reset_mask"])
        view = self._lanes.reset(seed, options.get("trial"), reset_mask(options, self.lanes))
        return self._lanes.format.observations(view.parts), view.facts

    def step(self, actions: Any) -> tuple[Any, Floats, Flags, Flags, dict[str, Any]]:
        """Returns observations, rewards, terminated and truncated by lane, and an info.

        If trials have ended, the info has their `lanes`, `results` and `final_observations`.
        """
        lanes, form = self._lanes, self._lanes.format
        lanes.expect_running()
        moves = form.moves(actions, (self.lanes, len(self.agents)), lanes.action_shape)
        view, results = lanes.step(moves)
        info: dict[str, Any] = dict(view.facts)
        if results:
            ended = list(results)
            final = {name: part[ended] for name, part in view.parts.items()}
            info["lanes"] = ended
            info["results"] = list(results.values())
            info["final_observations"] = form.observations(final)
            lanes.restart(ended, view)
        return form.observations(view.parts), view.rewards, *lanes.endings(results), info

    def state(self) -> Floats:
        """What an all-seeing coordinator would see in each lane."""
        return self._lanes.states()

    def render(self, lane: int = 0) -> NDArray[np.uint8]:
        return self._lanes.render(lane)

    def close(self) -> None:
        """For libraries that call it. Memory and threads go with the object."""

    def _batched(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        axes = (self.lanes, len(self.agents))
        if isinstance(space, spaces.Dict):
            return spaces.Dict(list(zip(space, map(self._batched, space.values()), strict=True)))
        if isinstance(space, spaces.Discrete):
            return spaces.MultiDiscrete(np.full(axes, space.n))
        if isinstance(space, spaces.MultiDiscrete):
            return spaces.MultiDiscrete(np.tile(space.nvec, (*axes, 1)))
        return batch_space(batch_space(space, axes[1]), axes[0])


@overload
def vector_env(
    scenario: str | os.PathLike[str], *, per_agent: Literal[True], **keys: Any
) -> AgentVectorEnv: ...
@overload
def vector_env(
    scenario: str | os.PathLike[str], *, per_agent: Literal[False] = False, **keys: Any
) -> VectorEnv: ...
def vector_env(
    scenario: str | os.PathLike[str],
    *,
    per_agent: bool = False,
    lanes: int = 256,
    threads: int = 0,
    **keys: Any,
) -> VectorEnv | AgentVectorEnv:
    """`lanes` trials side by side; `keys` are as for `parallel_env`. 0 `threads` picks a count.

    With `per_agent` it is a Gymnasium vector environment, and takes `autoreset_mode` too.
    """
    if scenario_of(scenario, keys).is_external():
        raise InputError("this world steps one trial at a time in Python; use parallel_env")
    if flag("per_agent", per_agent):
        return AgentVectorEnv(scenario, lanes, threads, **keys)
    return VectorEnv(scenario, lanes, threads, **keys)
