"""What all the environments stand on."""

import difflib
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from muster import _canvas, _core, _domains, _spaces
from muster._checks import flag, whole_number
from muster._core import InputError
from muster._format import Floats, Format, Moves, Parts
from muster._schedule import Schedule, Seeds

Flags = NDArray[np.bool_]
Results = dict[int, dict[str, Any]]

_SHAPES = ["message_size", "inbox_size", "observation_size", "discrete", "flat"]
# The keywords of an environment that are no keys of its scenario.
KEYWORDS = frozenset(_SHAPES + ["hearing", "render_mode", "autoreset_mode"])


class View(NamedTuple):
    """All arrays start with the axes [lane, agent]."""

    parts: Parts
    rewards: Floats
    facts: Parts  # For `info`.


def scenario_of(scenario: str | os.PathLike[str], keys: Mapping[str, Any]) -> _core.Scenario:
    own = {key: value for key, value in keys.items() if key not in KEYWORDS}
    for key in own:
        if key in ("lanes", "threads", "per_agent"):
            raise InputError(f"{key} is for vector_env")
        for near in difflib.get_close_matches(key, [*KEYWORDS, "lanes", "per_agent"], 1, 0.85):
            raise InputError(f"there is no keyword {key}; did you mean {near}?")
    return _core.Scenario(os.fspath(scenario), own)


class Lanes:
    def __init__(
        self, scenario: str | os.PathLike[str], count: int, threads: int, **keys: Any
    ) -> None:
        self.render_mode = keys.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise InputError(f'render_mode = {self.render_mode!r}: must be "rgb_array" or None')
        if "autoreset_mode" in keys:
            raise InputError("autoreset_mode is for vector_env with per_agent=True")
        self.count = whole_number("lanes", count, 1, _core.MOST_LANES)
        self.scenario = scenario_of(scenario, keys)
        self.settings = self.scenario.settings()
        self.format = self._format(keys)
        self.names = self.scenario.agent_names()
        self.action_shape = (self.scenario.action_size(),)
        hearing = flag("hearing", keys.get("hearing", False))
        self._episodes = _core.Episodes(
            self.scenario, self.format, hearing, self.count, whole_number("threads", threads, 0)
        )
        self._schedule = Schedule(self.count, self.settings["seed"], self.scenario.has_seed())
        self._state_size = self.format.spaces.state_size
        idle = self.scenario.idle_keywords(hearing or self.format.message_size > 0)
        if keys.get("inbox_size") is not None and not self.format.message_size:
            idle.append("inbox_size has no effect here; it needs message_size")
        for sentence in idle:
            warnings.warn(sentence, stacklevel=4)

    def _format(self, keys: Mapping[str, Any]) -> Format:
        shapes = {name: keys[name] for name in _SHAPES if name in keys}
        if shapes.get("observation_size") is None:
            shapes["observation_size"] = _core.Spaces.of(self.settings).observation_size
            if not shapes["observation_size"]:
                raise InputError(f"{self.settings['domain']} declares no observation_size; give it")
        form = Format(self.settings, **shapes)
        if obstacle := form.obstacle():
            raise InputError(obstacle)
        return form

    def reset(self, seed: Seeds, trial: int | None, mask: Flags | None = None) -> View:
        """Starts the next trial in the lanes of `mask`, or in all."""
        lanes = list(range(self.count)) if mask is None else mask.nonzero()[0].tolist()
        self._schedule.restart(lanes, seed, trial)
        view = View(*self._episodes.start(self._schedule.take(lanes)))
        if mask is not None:
            view = View(*self._episodes.show())
        if self._schedule.seed_of(0) != self.settings["seed"]:
            self.settings = self.scenario.settings(self._schedule.seed_of(0))
        return view

    def expect_running(self, resting: int = 0) -> None:
        """Ctrl-C may have come between the end of a trial and the start of the next."""
        if self._episodes.running_lanes() + resting != self.count:
            raise RuntimeError("no episode is running: call reset()")

    def step(self, moves: Moves) -> tuple[View, Results]:
        """A lane that is not running shows its last view again."""
        view, results = self._episodes.step(*moves)
        return View(*view), results

    def restart(self, ended: list[int], view: View) -> None:
        """Starts the next trial in each of these lanes, and puts what it shows into `view`."""
        fresh = View(*self._episodes.start(self._schedule.take(ended)))
        for arrays, rows in ((view.parts, fresh.parts), (view.facts, fresh.facts)):
            for name, array in arrays.items():
                array[ended] = rows[name]

    def endings(self, results: Results) -> tuple[Flags, Flags]:
        """For each lane, whether its task is over, and whether only its time is."""
        terminated, truncated = np.zeros(self.count, bool), np.zeros(self.count, bool)
        for lane, result in results.items():
            reached = self.format.spaces.has_goal and result["status"] == "ok"
            (terminated if reached else truncated)[lane] = True
        return terminated, truncated

    def state(self, lane: int) -> Floats:
        state = self._episodes.state(range(self.count)[lane])
        missing = self._state_size - len(state)
        return np.pad(state, (0, missing), constant_values=-1) if missing > 0 else state

    def states(self) -> Floats:
        return np.stack([self.state(lane) for lane in range(self.count)])

    def render(self, lane: int) -> NDArray[np.uint8]:
        if draw := _domains.addition(self.settings["domain"], "draw"):
            picture: NDArray[np.uint8] = draw(self.settings, self.state(lane))
            return picture
        return _canvas.dots(self._episodes.positions(range(self.count)[lane]))

    def state_space(self) -> spaces.Space[Any]:
        size = self._state_size or self.scenario.first_state_size()
        return spaces.Box(-np.inf, np.inf, (size,))

    def observation_space(self) -> spaces.Space[Any]:
        return _spaces.observation_space(self.format)

    def action_space(self) -> spaces.Space[Any]:
        return _spaces.action_space(self.format, self.action_shape)


def known_options(options: Mapping[str, Any] | None, known: Sequence[str]) -> Mapping[str, Any]:
    # PettingZoo's API test passes this made-up one, and expects it to be ignored.
    unknown = (options or {}).keys() - {*known, "options"}
    if unknown:
        names = " and ".join(known)
        raise InputError(f"reset has no option {min(map(repr, unknown))}; it knows {names}")
    return options or {}


def reset_mask(options: Mapping[str, Any], size: int) -> Flags | None:
    if options.get("reset_mask") is None:
        return None
    mask = np.asarray(options["reset_mask"])
    if mask.dtype != bool or mask.shape != (size,):
        raise InputError(
            f"reset_mask must be {size} flags, not {mask.dtype} in the shape {mask.shape}"
        )
    return mask
