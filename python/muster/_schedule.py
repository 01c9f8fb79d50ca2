"""Which trial of which seed each lane of an environment plays next."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from muster._checks import whole_number
from muster._core import InputError

Seeds = int | Sequence[int | None] | np.ndarray | None


class _Series(NamedTuple):
    seed: int
    trial: int
    stride: int


class Schedule:
    """Under one seed, lane k plays the trials k, k + lanes and so on. A lane with a seed of its own
    plays all the trials of that seed."""

    def __init__(self, lanes: int, default_seed: int, is_given: bool) -> None:
        self._count = lanes
        self._default_seed = default_seed
        self._is_given = is_given
        self._series: dict[int, _Series] = {}

    def seed_of(self, lane: int) -> int:
        return self._series[lane].seed

    def restart(self, lanes: Sequence[int], seed: Seeds, trial: int | None) -> None:
        """Applies the arguments of `reset` to these lanes, or raises and changes nothing."""
        first = None if trial is None else whole_number("trial", trial, 0, 2**62)
        changes = self._seeded(lanes, seed)
        # Drawn this late, so that copies made by a fork differ too. A trial's number refers to
        # the trials of `muster run`.
        known = self._is_given or first is not None
        unseeded = self._default_seed if known else secrets.randbits(63)
        for lane in lanes:
            series = changes.get(lane) or self._series.get(
                lane, _Series(unseeded, lane, self._count)
            )
            if first is not None:
                series = series._replace(trial=first + lane % series.stride)
            self._series[lane] = series

    def take(self, lanes: Sequence[int]) -> list[tuple[int, int, int]]:
        """The lane, seed and trial of each one's next episode."""
        episodes = []
        for lane in lanes:
            seed, trial, stride = self._series[lane]
            self._series[lane] = _Series(seed, trial + stride, stride)
            episodes.append((lane, seed, trial))
        return episodes

    def _seeded(self, lanes: Sequence[int], seed: Seeds) -> dict[int, _Series]:
        if seed is None:
            return {}
        if not isinstance(seed, list | tuple | range | np.ndarray):
            return {lane: _Series(checked_seed(seed), lane, self._count) for lane in lanes}
        if len(seed) != self._count:
            raise InputError(f"seed lists {len(seed)} seeds, but there are {self._count} lanes")
        own = [lane for lane in lanes if seed[lane] is not None]
        return {lane: _Series(checked_seed(seed[lane]), 0, 1) for lane in own}


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, 2**63 - 1)
