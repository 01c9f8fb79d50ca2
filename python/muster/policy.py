"""The classes that a policy derives from. docs/python.md describes them.

Their attributes are set before `__init__` runs, which takes no arguments and need not call ours.
"""

from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from muster._core import Settings
from muster._format import as_bytes


class Message(NamedTuple):
    sender: int
    age: int  # Ticks since it was sent: 1, plus radio.delay.
    data: bytes


class _Seated:
    # These mean what the environments' arguments of the same names do.
    message_size: int = 0
    inbox_size: int | None = None
    observation_size: int | None = None
    discrete: bool = False

    _central: ClassVar[bool] = False

    slot: int  # The agent's number; the coordinator's is the size of the team.
    settings: Settings  # The scenario's keys that policies may know.
    params: dict[str, Any]  # The scenario's [params] table.
    tick: int

    def load(self, data: bytes) -> None:
        """Takes what `save` returned in an earlier run, after `__init__`. Optional."""
        raise NotImplementedError


class Policy(_Seated):
    """One agent in one trial."""

    reward: float  # For the previous tick.
    inbox: list[Message]  # In sender order. With `message_size` they are in the observation.

    _key: int
    _outgoing: bytes = b""

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the scenario's seed, the trial and the slot."""
        return np.random.default_rng(self._key)

    def act(self, observation: Any) -> Any:
        """Returns the action, or None to do nothing."""
        raise NotImplementedError

    def send(self, data: bytes) -> None:
        """Broadcasts in this tick, to whomever the radio lets it reach. The last call counts."""
        self._outgoing = as_bytes(data, "a message")

    def save(self) -> bytes:
        """What it has learned, for `--save`, at the end of trial 0. Optional."""
        raise NotImplementedError


class Coordinator(Policy):
    """The coordinator in one trial: `act` gets the whole state, and returns each agent's action."""

    _central = True


class BatchPolicy(_Seated):
    """One agent in a batch of trials. Arrays have a row for each lane that is still running."""

    lane_count: int  # Of the whole batch.
    lanes: NDArray[np.uint32]  # Each row's lane.
    rewards: NDArray[np.float32]

    _keys: list[int]
    _inboxes: list[list[Message]] | None
    _outgoing: dict[int, bytes]

    @cached_property
    def rngs(self) -> list[np.random.Generator]:
        """By lane; the same generators as a `Policy` would have."""
        return [np.random.default_rng(key) for key in self._keys]

    def act(self, observations: Any) -> Any:
        """Returns an action for each row. No row's may depend on another row."""
        raise NotImplementedError

    def inbox(self, row: int) -> list[Message]:
        return self._inboxes[row] if self._inboxes else []

    def send(self, row: int, data: bytes) -> None:
        rows = len(self.lanes)
        if not -rows <= row < rows:
            raise IndexError(f"there is no row {row}: the running lanes have rows 0 to {rows - 1}")
        self._outgoing[row % rows] = as_bytes(data, "a message")

    def save(self, lane: int) -> bytes:
        """What this lane has learned, for `--save`, when it has finished trial 0. Optional."""
        raise NotImplementedError


class BatchCoordinator(BatchPolicy):
    """The coordinator in a batch of trials."""

    _central = True
