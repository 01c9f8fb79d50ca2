"""What both environments stand on."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from muster import _core
from muster._core import InputError
from muster._format import Floats, Format, Moves, Parts, domain_of, whole_number

Results = dict[int, dict[str, Any]]


class Lanes:
    """Lane k plays the trials k, k + count, k + 2 * count and so on."""

    def __init__(
        self,
        scenario: str | os.PathLike[str],
        count: int,
        threads: int,
        *,
        message_size: int = 0,
        inbox_size: int | None = None,
        observation_size: int | None = None,
        discrete: bool = False,
        render_mode: str | None = None,
        **keys: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f'render_mode = {render_mode!r}: must be "rgb_array" or None')
        self.render_mode = render_mode
        self.count = whole_number("lanes", count, 1, _core.MOST_LANES)
        self._threads = whole_number("threads", threads, 0)
        self._open(_core.Episodes(os.fspath(scenario), keys, self.count, self._threads))
        self._domain = domain_of(self.settings)
        if observation_size is None:
            observation_size = self._domain.observation_size(self.settings)
        self.format = Format.checked(
            self.settings, observation_size, message_size, inbox_size, discrete
        )
        self.names = [self._episodes.agent_name(slot) for slot in range(self.settings["agents"])]
        self.action_shape = (self._episodes.action_size(),)
        form = self.format
        self._episodes.set_format(form.observation_size, form.message_size, form.inbox_size)
        self._seen: Floats | None = None  # The last observations, while every lane is running.

    def _open(self, episodes: _core.Episodes) -> None:
        self._episodes = episodes
        self.settings = self._episodes.settings()
        self._next_trials = list(range(self.count))

    def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> Parts:
        first = (options or {}).get("trial", None if seed is None else 0)
        first = None if first is None else whole_number("trial", first, 0, 2**62)
        seed = self.settings["seed"] if seed is None else whole_number("seed", seed, 0, 2**63 - 1)
        self._seen = None
        if seed != self.settings["seed"]:
            self._open(self._episodes.sibling(seed, self.count, self._threads))
        if first is not None:
            self._next_trials = list(range(first, first + self.count))
        parts = self._start(list(range(self.count)))
        self._seen = self.format.kept(parts)
        return parts

    def step(self, moves_for: Callable[[Floats], Moves]) -> tuple[Parts, Floats, Results]:
        # Until the step is through, so that neither Ctrl-C nor a second thread gets to step a lane
        # whose trial has ended.
        seen, self._seen = self._seen, None
        if seen is None:
            raise RuntimeError("no episode is running: call reset()")
        try:
            parts, rewards, results = self._episodes.step(*moves_for(seen))
        except Exception:
            self._seen = seen
            raise
        self._seen = None if results else self.format.kept(parts)
        return parts, rewards, results

    def restart(self, ended: list[int], parts: Parts) -> None:
        """Starts the next trial in each lane that has ended, and puts its first view in `parts`."""
        for name, fresh in self._start(ended).items():
            parts[name][ended] = fresh
        self._seen = self.format.kept(parts)

    def _start(self, lanes: list[int]) -> Parts:
        parts = self._episodes.start(lanes, [self._next_trials[lane] for lane in lanes])
        for lane in lanes:
            self._next_trials[lane] += self.count
        return parts

    def terminated(self, result: Mapping[str, Any]) -> bool:
        """Whether the task is over, as opposed to the time."""
        return self._domain.HAS_GOAL and result["status"] == "ok"

    def state(self, lane: int) -> Floats:
        state = self._episodes.state(range(self.count)[lane])
        if state.size == 0:
            raise RuntimeError("no episode has started: call reset()")
        return state

    def render(self, lane: int) -> NDArray[np.uint8]:
        return self._domain.draw(self.settings, self.state(lane))

    def state_space(self) -> spaces.Space[Any]:
        probe = self._episodes.sibling(self.settings["seed"], 1, 1)
        probe.start([0], [0])
        return spaces.Box(-np.inf, np.inf, probe.state(0).shape)

    def observation_space(self) -> spaces.Space[Any]:
        own = spaces.Box(-np.inf, np.inf, (self.format.observation_size,))
        if not self.format.message_size:
            return own
        inbox = (self.format.inbox_size,)
        return spaces.Dict(
            observation=own,
            messages=spaces.Box(-np.inf, np.inf, (*inbox, self.format.message_size)),
            mask=spaces.MultiBinary(self.format.inbox_size),
            sender=spaces.Box(-1, len(self.names) - 1, inbox, np.int32),
            age=spaces.Box(0, self.settings["radio.delay"] + 1, inbox, np.int32),
        )

    def action_space(self) -> spaces.Space[Any]:
        bound = self._domain.action_bound(self.settings)
        own: spaces.Space[Any] = spaces.Box(-bound, bound, self.action_shape)
        if self.format.discrete:
            own = spaces.Discrete(self._domain.choices(self.settings, self.format.observation_size))
        if not self.format.message_size:
            return own
        return spaces.Dict(
            action=own, message=spaces.Box(-np.inf, np.inf, (self.format.message_size,))
        )
