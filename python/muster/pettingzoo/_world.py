"""Plays an environment's episodes for bindings/pettingzoo/world.cpp."""

import math
import random
import reprlib
import tomllib
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any, NamedTuple

import numpy as np

from muster._core import InputError, PolicyError, Settings
from muster._loading import Code
from muster.pettingzoo._maker import Maker
from muster.pettingzoo._rows import Agent, Status

# One trial in this many is played twice over, to see that the environment repeats.
_CHECKED_ONE_IN = 64

_LIVE = float(Status.LIVE)  # NumPy is slow to convert an enum.

_global_generators = RLock()


class View(NamedTuple):
    rows: bytes  # Each agent's observation, as float32.
    rewards: bytes  # As float64.
    places: bytes  # x and y of each agent, or nothing. As float32, so that a recording is exact.
    done: bool


def _generator_states() -> tuple[Any, Any]:
    kind, words, *rest = np.random.get_state()
    return random.getstate(), (kind, np.asarray(words).tolist(), *rest)


def _set_generators(states: tuple[Any, Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])


class Pool:
    """Copies of the environment. One whose episode has ended serves the next."""

    def __init__(self, maker: Maker, entries: list[dict[str, Any]], max_steps: int) -> None:
        self.maker = maker
        self.agents = [Agent.of(entry) for entry in entries]
        self.action_size = max(agent.action.stop for agent in self.agents)
        self.max_steps = max_steps
        self.spare: list[Any] = []

    def take(self) -> Any:
        try:
            return self.spare.pop()
        except IndexError:
            return self.maker.make()


class Episode:
    def __init__(self, pool: Pool, seed: int) -> None:
        self._pool = pool
        self._env = pool.take()
        self.seed = seed
        self.steps = 0
        self.finished = False
        self._last_landmarks: bytes | None = None
        self._returns = [0.0] * len(pool.agents)
        self._places = array("f", [0, 0] * len(pool.agents) if pool.maker.position else [])
        self._floats = np.zeros(sum(agent.observation.stop for agent in pool.agents), np.float32)
        ends = np.cumsum([agent.observation.stop for agent in pool.agents])
        self._rows = np.split(self._floats, ends[:-1])
        # An environment that seeds the global generators gets its own states of them, since other
        # lanes step in between.
        with _global_generators, pool.maker.code:
            outer = _generator_states()
            observations = self._observations_of(self._env.reset(seed=seed))
            own = _generator_states()
            self._generators = None if own == outer else own
            if self._generators:
                _set_generators(outer)
            self.view = self._look(observations, {}, {})

    @staticmethod
    def _observations_of(answer: Any) -> Any:
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise PolicyError("the environment's reset must return observations and infos")
        return answer[0]

    @contextmanager
    def _own_generators(self, own: tuple[Any, Any]) -> Iterator[None]:
        with _global_generators:
            outer = _generator_states()
            _set_generators(own)
            try:
                yield
            finally:
                self._generators = _generator_states()
                _set_generators(outer)

    def step(self, actions: bytes, absent: bytes) -> View:
        rows = np.frombuffer(actions, np.float32).reshape(len(absent), -1)
        chosen = {
            agent.name: agent.action.read(agent.idle if absent[slot] else rows[slot])
            for slot, agent in enumerate(self._pool.agents)
            if agent.name in self._live
        }
        self.steps += 1
        if self._generators:
            with self._own_generators(self._generators):
                self._step(chosen)
        else:
            self._step(chosen)
        if self.view.done:
            self._last_landmarks = self.landmarks()  # Another episode may take the copy now.
            self._pool.spare.append(self._env)
        return self.view

    def _step(self, chosen: dict[Any, Any]) -> None:
        with self._pool.maker.code:
            observations, rewards, terminated, truncated, _ = self._env.step(chosen)
            ended = {name: Status.TRUNCATED for name, over in truncated.items() if over}
            ended.update({name: Status.TERMINATED for name, over in terminated.items() if over})
            self.view = self._look(observations, rewards, ended)

    def _look(
        self, observations: Mapping[Any, Any], rewards: Mapping[Any, Any], ended: dict[Any, Status]
    ) -> View:
        pool = self._pool
        # Some environments leave an agent in their list when it has ended.
        self._live = set(self._env.agents) - ended.keys()
        self._floats.fill(0)
        paid = array("d", [float(rewards.get(agent.name, 0)) for agent in pool.agents])
        for slot, (name, seen, _, _) in enumerate(pool.agents):
            self._returns[slot] += paid[slot]
            live = name in self._live
            self._rows[slot][0] = _LIVE if live else int(ended.get(name, Status.AWAY))
            if live or name in observations:
                try:
                    seen.write(observations[name], self._rows[slot])
                except (LookupError, TypeError, ValueError) as error:
                    raise PolicyError(
                        f"the observation of {name} does not fit {seen.space}: {error!r}"
                    ) from None
            if live and self._places:
                self._locate(slot, name)
        if not math.isfinite(sum(paid)):
            raise PolicyError(f"the environment's rewards are not finite: {rewards}")
        self.finished = not self._live
        done = self.finished or self.steps >= pool.max_steps
        return View(self._floats.tobytes(), paid.tobytes(), self._places.tobytes(), done)

    def _locate(self, slot: int, name: Any) -> None:
        place = self._pool.maker.position(self._env, name)
        if np.shape(place) != (2,) or not math.isfinite(place[0] + place[1]):
            raise PolicyError(f"pettingzoo.position gave {place!r} for {name}, not x and y")
        self._places[2 * slot], self._places[2 * slot + 1] = place

    def landmarks(self) -> bytes:
        """The kind's number, x and y of each, as float32."""
        if self._last_landmarks is not None:
            return self._last_landmarks
        rows = b""
        for number, (kind, find) in enumerate(self._pool.maker.landmarks.items()):
            found = find(self._env)
            try:
                places = np.array(list(found), np.float32, ndmin=2)
            except (TypeError, ValueError):
                places = np.array([[np.nan]], np.float32)
            if places.size == 0:
                continue
            if places.shape[1:] != (2,) or not np.isfinite(places).all():
                raise PolicyError(
                    f"pettingzoo.landmarks.{kind} gave {reprlib.repr(found)}, not x and y or a "
                    "list of such places"
                )
            rows += np.insert(places, 0, number, axis=1).tobytes()
        return rows

    def in_sight(self, one: int, other: int) -> bool:
        names = self._pool.agents[one].name, self._pool.agents[other].name
        return self._live.issuperset(names) and bool(self._pool.maker.sight(self._env, *names))

    def columns(self) -> list[float]:
        return [math.fsum(self._returns) / len(self._returns), self.seed, *self._returns]


class CheckedEpisode(Episode):
    """An episode beside a twin with the same seed and actions, which must see the same."""

    def __init__(self, pool: Pool, seed: int) -> None:
        super().__init__(pool, seed)
        self._twin = Episode(pool, seed)
        self._compare()

    def step(self, actions: bytes, absent: bytes) -> View:
        super().step(actions, absent)
        self._twin.step(actions, absent)
        self._compare()
        return self.view

    def _compare(self) -> None:
        parts = ("observations", "rewards", "positions", "agents")
        for part, own, twins in zip(parts, self.view, self._twin.view, strict=True):
            if own != twins:
                raise InputError(
                    "the environment does not repeat under its seed: after "
                    f"reset(seed={self.seed}) and {self.steps} equal steps, two copies differ in "
                    f"their {part}. Retries and digests rely on that. Let reset clear all state, "
                    "and seed every generator"
                )


def episodes(settings: Settings) -> Callable[[int], Episode]:
    """The user's code first runs when an episode starts."""

    @cache
    def pool() -> Pool:
        table = tomllib.loads(repr(settings))["pettingzoo"]
        maker = Maker(table, lambda name: Code.of(settings, name))
        env = maker.make()
        if maker.describe(env) != table["agents"]:
            raise InputError("the environment's agents or spaces have changed since the run began")
        made = Pool(maker, table["agents"], table["max_steps"])
        made.spare.append(env)
        return made

    return lambda seed: (Episode if seed % _CHECKED_ONE_IN else CheckedEpisode)(pool(), seed)
