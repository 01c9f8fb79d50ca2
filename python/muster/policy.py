"""The classes that a policy derives from. docs/python.md describes them.

Their attributes are set before `__init__` runs, which takes no arguments and need not call ours.
"""

import operator
from collections import defaultdict
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from muster._checks import as_bytes
from muster._core import Settings


class Message(NamedTuple):
    sender: int
    age: int  # Ticks since it was sent.
    data: bytes

    @property
    def addressed(self) -> bool:
        """Whether it was sent to this agent alone."""
        return isinstance(self, AddressedMessage)


class AddressedMessage(Message):
    __slots__ = ()


class Outbox:
    """All that one mind hands in besides its action, in one round."""

    __slots__ = ("logs", "messages", "notes")

    def __init__(self) -> None:
        self.messages: dict[int | None, bytes] = {}  # By addressee.
        self.logs: list[tuple[bytes, float]] = []
        self.notes: list[tuple[bytes, tuple[float, float] | None]] = []

    def send(self, data: bytes, to: int | None) -> None:
        slot = None if to is None else operator.index(to)
        if slot is not None and not 0 <= slot < 2**31:
            raise ValueError(f"there is no slot {slot}; to=None broadcasts")
        self.messages[slot] = as_bytes(data, "a message")

    def log(self, name: str, value: float) -> None:
        if not isinstance(name, str) or isinstance(value, str | bytes):
            raise TypeError("log takes a name and a number; note takes a text")
        self.logs.append((name.encode(), float(value)))

    def note(self, text: object, place: tuple[float, float] | None = None) -> None:
        self.notes.append((str(text).encode(errors="replace"), place))


class _Round:
    """Reads `_round`. Unlike a property, it gives way to a policy's own attribute of its name."""

    def __get__(self, mind: "_Seated | None", kind: object = None) -> int:
        return mind._round if mind is not None else 0


class _Seated:
    # These mean what the environments' arguments of the same names do.
    message_size: int = 0
    inbox_size: int | None = None
    observation_size: int | None = None
    discrete: bool = False
    flat: bool = False

    _central: ClassVar[bool] = False

    slot: int  # The agent's number; the coordinator's is the size of the team.
    settings: Settings  # The scenario's keys that policies may know.
    params: dict[str, Any]  # The scenario's [params] table.
    tick: int
    round = _Round()  # From 0. `act` is the last of `radio.rounds`.

    _round: int = 0
    _outboxes: defaultdict[int, Outbox]  # By lane.

    def load(self, data: bytes) -> None:
        """Takes what `save` returned in an earlier run, after `__init__`. Optional."""
        raise NotImplementedError


class Policy(_Seated):
    """One agent in one trial, or a coordinator on the radio."""

    reward: float  # For the previous tick.
    inbox: list[Message]  # Since the last call. With `message_size` they are in the observation.

    _key: int
    _lane: int
    _watched: bool = False

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the scenario's seed, the trial and the slot."""
        return np.random.default_rng(self._key)

    def act(self, observation: Any) -> Any:
        """Returns the action, or None to do nothing."""
        raise NotImplementedError

    def talk(self, observation: Any) -> Any:
        """Reads and sends in each of the `radio.rounds` before `act`. Optional."""
        raise NotImplementedError

    def send(self, data: bytes, to: int | None = None) -> None:
        """Broadcasts, or sends to one slot. In a round, the last call for each `to` counts."""
        self._outboxes[self._lane].send(data, to)

    def log(self, name: str, value: float) -> None:
        """Adds to the trial's column `log.NAME`, the mean of all that the team logs under it."""
        self._outboxes[self._lane].log(name, value)

    def watched(self) -> bool:
        """Whether anyone will see notes and marks. Let nothing else depend on it."""
        return self._watched

    def note(self, text: object) -> None:
        """Shows a text for this agent and tick in the replay."""
        if self._watched:
            self._outboxes[self._lane].note(text)

    def mark(self, x: float, y: float, label: object = "") -> None:
        """Shows a place for this agent and tick in the replay."""
        place = float(x), float(y)
        if self._watched:
            self._outboxes[self._lane].note(label, place)

    def save(self) -> bytes:
        """What it has learned, for `--save`, at the end of trial 0. Optional."""
        raise NotImplementedError


class Coordinator(Policy):
    """The coordinator in one trial: `act` gets the whole state, and returns each agent's action."""

    _central = True


class BatchPolicy(_Seated):
    """One agent in a batch of trials. Arrays have a row for each lane that plays in this tick."""

    lane_count: int  # Of the whole batch.
    lanes: NDArray[np.uint32]  # Each row's lane.
    rewards: NDArray[np.float32]

    _keys: list[int]
    _inboxes: list[list[Message]] | None
    _watched_rows: int = 0

    @cached_property
    def rngs(self) -> list[np.random.Generator]:
        """By lane; the same generators as a `Policy` would have."""
        return [np.random.default_rng(key) for key in self._keys]

    def act(self, observations: Any) -> Any:
        """Returns an action for each row. No row's may depend on another row."""
        raise NotImplementedError

    def talk(self, observations: Any) -> Any:
        """Reads and sends in each of the `radio.rounds` before `act`. Optional."""
        raise NotImplementedError

    def reset(self, lane: int) -> None:
        """Brings one lane back to how `__init__` and `load` left it. Crashes need it."""
        raise NotImplementedError

    def inbox(self, row: int) -> list[Message]:
        return self._inboxes[row] if self._inboxes else []

    def send(self, row: int, data: bytes, to: int | None = None) -> None:
        self._outboxes[self._lane_of(row)].send(data, to)

    def log(self, row: int, name: str, value: float) -> None:
        self._outboxes[self._lane_of(row)].log(name, value)

    def watched(self, row: int) -> bool:
        return self._checked(row) < self._watched_rows

    def note(self, row: int, text: object) -> None:
        if self._checked(row) < self._watched_rows:
            self._outboxes[self._lane_of(row)].note(text)

    def mark(self, row: int, x: float, y: float, label: object = "") -> None:
        place = float(x), float(y)
        if self._checked(row) < self._watched_rows:
            self._outboxes[self._lane_of(row)].note(label, place)

    def save(self, lane: int) -> bytes:
        """What this lane has learned, for `--save`, when it has finished trial 0. Optional."""
        raise NotImplementedError

    def _checked(self, row: int) -> int:
        rows = len(self.lanes)
        if not -rows <= row < rows:
            raise IndexError(f"there is no row {row}: the running lanes have rows 0 to {rows - 1}")
        return row % rows

    def _lane_of(self, row: int) -> int:
        return int(self.lanes[self._checked(row)])


class BatchCoordinator(BatchPolicy):
    """The coordinator in a batch of trials."""

    _central = True
