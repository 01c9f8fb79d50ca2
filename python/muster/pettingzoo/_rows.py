"""The values of Gymnasium's spaces as the rows of floats that Muster carries.

A row holds the numbers of a value in the space's own order. A number that a float32 could round
takes four floats: the 16-bit words of its 64 bits. An observation's row starts with a `Status`.
"""

import json
import math
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from muster._core import InputError

Floats = NDArray[np.float32]

_LARGEST_EXACT = 2**24


class Status(IntEnum):
    AWAY = 0  # Not yet, or no longer, among the environment's agents.
    LIVE = 1
    TERMINATED = 2  # In the last step.
    TRUNCATED = 3


def _bound(bound: NDArray[Any]) -> Any:
    return bound.flat[0].item() if bound.size and (bound == bound.flat[0]).all() else bound.tolist()


def describe(space: spaces.Space[Any]) -> list[Any]:
    """The space's kind and arguments, for JSON."""
    match space:
        case spaces.Box():
            return ["Box", _bound(space.low), _bound(space.high), space.shape, space.dtype.name]
        case spaces.Discrete():
            return ["Discrete", int(space.n), int(space.start), np.dtype(space.dtype).name]
        case spaces.MultiDiscrete():
            kind = np.dtype(space.dtype).name
            return ["MultiDiscrete", space.nvec.tolist(), space.start.tolist(), kind]
        case spaces.MultiBinary():
            return ["MultiBinary", space.n]
        case spaces.Tuple():
            return ["Tuple", [describe(part) for part in space.spaces]]
        case spaces.Dict():
            return ["Dict", [[name, describe(part)] for name, part in space.spaces.items()]]
    raise InputError(
        f"it has a {type(space).__name__} space. Muster carries Box, Discrete, MultiDiscrete and "
        "MultiBinary, and any Dict or Tuple of them"
    )


def _space(description: list[Any]) -> spaces.Space[Any]:
    match description:
        case ["Box", low, high, shape, kind]:
            low, high = (np.full(shape, bound, kind) for bound in (low, high))
            return spaces.Box(low, high, shape, np.dtype(kind).type)
        case ["Discrete", count, start, "int64"]:
            return spaces.Discrete(count, start=start)
        case ["Discrete", count, start, kind]:
            return spaces.Discrete(count, start=start, dtype=kind)
        case ["MultiDiscrete", counts, starts, kind]:
            return spaces.MultiDiscrete(counts, kind, start=starts)
        case ["MultiBinary", shape]:
            return spaces.MultiBinary(shape)
        case ["Tuple", parts]:
            return spaces.Tuple(map(_space, parts))
    return spaces.Dict([(name, _space(part)) for name, part in description[1]])


class Leaf:
    """An array, or a single choice, at its place in a row."""

    def __init__(self, space: Any, start: int) -> None:
        self.space = space
        self.shape: tuple[int, ...] = space.shape
        self.kind = np.dtype(space.dtype)
        self.whole = self.kind.kind != "f"
        self.count = math.prod(self.shape)
        self.low, self.high = (np.broadcast_to(end, self.shape) for end in self._bounds())
        self.choice = isinstance(space, spaces.Discrete)
        self._choices = range(int(self.low), int(self.high) + 1) if self.choice else range(0)
        small = (self.low > -_LARGEST_EXACT).all() and (self.high < _LARGEST_EXACT).all()
        self.wide = self.kind.itemsize > 2 and not small if self.whole else self.kind.itemsize > 4
        self._bits = np.dtype(f"{self.kind.kind}8") if self.wide else self.kind
        self.start, self.stop = start, start + self.count * (4 if self.wide else 1)

    def _bounds(self) -> tuple[Any, Any]:
        space = self.space
        if isinstance(space, spaces.Box):
            return space.low.astype(float), space.high.astype(float)
        if isinstance(space, spaces.MultiBinary):
            return 0, 1
        counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
        return space.start, space.start + counts - 1

    def leaves(self) -> Iterator["Leaf"]:
        yield self

    def read(self, rows: Floats) -> Any:
        """The value of a row, or the values of several along the first axis."""
        if self.choice and rows.ndim == 1 and not self.wide:
            return self.kind.type(rows[self.start])
        numbers: NDArray[Any] = rows[..., self.start : self.stop]
        if self.wide:
            numbers = numbers.astype(np.uint16).view(self._bits)
        values = numbers.astype(self.kind)
        if len(self.shape) != 1:
            values = values.reshape(rows.shape[:-1] + self.shape)
        return values[()] if self.choice else values

    def write(self, value: Any, rows: Floats) -> None:
        numbers = np.asarray(value, self.kind)
        if numbers.shape == self.shape and numbers.ndim <= rows.ndim == 1 and not self.wide:
            rows[self.start : self.stop] = numbers  # The usual case, several times as fast.
            return
        shape = rows.shape[:-1] + self.shape
        if numbers.shape != shape and numbers.squeeze().shape != np.empty(shape).squeeze().shape:
            raise ValueError(f"its shape is {numbers.shape}, not {shape}")
        numbers = numbers.reshape(*rows.shape[:-1], self.count)
        if self.wide:
            numbers = numbers.astype(self._bits, order="C").view(np.uint16)
        rows[..., self.start : self.stop] = numbers

    def check(self, value: Any) -> None:
        """Environments clip a real number themselves, but a wrong choice may index from the end."""
        if self.choice and isinstance(value, int | np.integer):
            fits = int(value) in self._choices
        elif self.whole:
            numbers = np.asarray(value, float).reshape(-1, *self.shape)
            fits = ((numbers >= self.low) & (numbers <= self.high) & (numbers % 1 == 0)).all()
        else:
            fits = np.isfinite(np.asarray(value, self.kind)).all()
        if not fits:
            raise ValueError(f"it is not in {self.space}")


class Branch:
    """A Dict or a Tuple."""

    def __init__(self, space: Any, start: int) -> None:
        self.space = space
        self.stop = start
        self.parts: dict[Any, Layout] = {}
        named = isinstance(space, spaces.Dict)
        for name, part in space.items() if named else enumerate(space):
            self.parts[name] = layout(part, self.stop)
            self.stop = self.parts[name].stop

    def leaves(self) -> Iterator[Leaf]:
        for part in self.parts.values():
            yield from part.leaves()

    def read(self, rows: Floats) -> Any:
        values = {name: part.read(rows) for name, part in self.parts.items()}
        return values if isinstance(self.space, spaces.Dict) else tuple(values.values())

    def write(self, value: Any, rows: Floats) -> None:
        for name, part in self.parts.items():
            part.write(value[name], rows)

    def check(self, value: Any) -> None:
        for name, part in self.parts.items():
            part.check(value[name])


Layout = Leaf | Branch


def layout(space: spaces.Space[Any], start: int) -> Layout:
    nested = isinstance(space, spaces.Dict | spaces.Tuple)
    return Branch(space, start) if nested else Leaf(space, start)


class Agent(NamedTuple):
    name: Any
    observation: Layout
    action: Layout
    idle: Floats  # Its action's row when it gives none.

    @staticmethod
    def of(entry: Mapping[str, Any]) -> "Agent":
        """From an entry of the key `pettingzoo.agents`."""
        return _agent(entry["spaces"])


@cache
def _agent(text: str) -> Agent:
    name, observation, action, idle = json.loads(text)
    return Agent(
        name, layout(_space(observation), 1), layout(_space(action), 0), np.array(idle, np.float32)
    )


def _idle_row(action: Layout, idle: list[float] | None) -> list[float]:
    leaves = list(action.leaves())
    count = sum(leaf.count for leaf in leaves)
    if idle is not None and len(idle) not in (1, count):
        raise ValueError(f"it needs {count} numbers, or one for all")
    numbers = np.broadcast_to(idle or 0.0, count)
    row = np.zeros(action.stop, np.float32)
    for leaf in leaves:
        own, numbers = numbers[: leaf.count].reshape(leaf.shape), numbers[leaf.count :]
        if idle is None:
            own = own.clip(leaf.low, leaf.high)
        leaf.check(own)
        leaf.write(own, row)
    return [float(number) for number in row]


def _finite(low: float, high: float) -> tuple[float, float]:
    """Bounds to draw between. An open end lies 2 from the other, or else at 1 from zero."""
    if math.isinf(low):
        low = -1.0 if math.isinf(high) else high - 2
    return low, low + 2 if math.isinf(high) else high


def entry_of(name: Any, seen: Any, done: Any, idle: list[float] | None) -> dict[str, Any]:
    """An entry of `pettingzoo.agents`, as model/pettingzoo/agents.h reads it."""
    described = [describe(seen), describe(done)]
    observation, action = layout(seen, 1), layout(done, 0)
    entry = {
        "name": str(name),
        "row_size": observation.stop,
        "action": [
            [*_finite(float(low), float(high)), leaf.whole, bool(leaf.wide)]
            for leaf in action.leaves()
            for low, high in zip(leaf.low.flat, leaf.high.flat, strict=True)
        ],
        "spaces": json.dumps([name, *described, _idle_row(action, idle)], default=int),
    }
    mask = observation.parts.get("action_mask") if isinstance(observation, Branch) else None
    choices = done.n if isinstance(done, spaces.Discrete) else 0
    if isinstance(mask, Leaf) and mask.stop - mask.start == mask.count == choices:
        entry["mask"] = mask.start
    return entry
