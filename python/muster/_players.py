"""Loads a policy's class, and plays it for the C++ agent loop (bindings/policy.cpp)."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from muster._core import PolicyError, Settings
from muster._format import Floats, Format, Moves, Parts, as_bytes
from muster._loading import Code
from muster._vetting import check_method, check_role, find_class
from muster.policy import BatchPolicy, Message, Policy

Kind = TypeVar("Kind", Policy, BatchPolicy)
Inboxes = list[list[Message]] | None
Answer = tuple[Floats, Sequence[bytes]]


def load(settings: Settings, file: str, name: str) -> Callable[[int, list[int], bytes], object]:
    code = Code.of(settings, file)
    kind: Any = find_class(code, name)
    player = LanePlayer if issubclass(kind, Policy) else BatchPlayer

    def seat(slot: int, keys: list[int], memory: bytes) -> object:
        seated = code.calling(player)(kind, settings, slot, keys, memory)
        return SimpleNamespace(
            format=seated.format, act=code.calling(seated.act), save=code.calling(seated.save)
        )

    return seat


def _params(settings: Settings, keys: list[str]) -> dict[str, Any]:
    params: dict[str, Any] = {}
    for key in keys:
        *tables, name = key.split(".")[1:]
        owner = params
        for table in tables:
            owner = owner.setdefault(table, {})
        owner[name] = settings[key]
    return params


def _without_gaps(orders: Any, floats: int) -> Any:
    """In a coordinator's list, None tells that agent to do nothing."""
    if not isinstance(orders, list | tuple):
        return orders
    return [(0,) * floats if order is None else order for order in orders]


class Player(Generic[Kind]):
    def __init__(self, kind: type[Kind], settings: Settings, slot: int, memory: bytes) -> None:
        self.kind: type[Kind] = kind
        self.settings = settings
        self.slot = slot
        self.memory = memory
        self.param_keys = [key for key in settings if key.startswith("params.")]
        check_role(kind, slot == settings["agents"])
        if memory:
            check_method(kind, "load")

    def make(self, **attributes: object) -> Kind:
        mind = object.__new__(self.kind)
        params = _params(self.settings, self.param_keys)
        vars(mind).update(attributes, slot=self.slot, settings=self.settings, params=params, tick=0)
        self.kind.__init__(mind)
        if self.memory:
            mind.load(self.memory)
        return mind

    def take_format(self, mind: Kind) -> None:
        if mind._central and (mind.message_size or mind.discrete):
            raise PolicyError("a coordinator has no radio, and its orders cannot be discrete")
        self.format = Format.checked(
            self.settings, mind.observation_size, mind.message_size, mind.inbox_size, mind.discrete
        )

    def action_shape(self, floats: int) -> tuple[int, ...]:
        return (self.slot, floats // self.slot) if self.kind._central else (floats,)

    def answer(self, moves: Moves, sent: dict[int, bytes]) -> Answer:
        if sent and (self.kind._central or self.format.message_size):
            raise PolicyError("send() is for agents that have no message_size")
        if moves.messages is not None and moves.sends is not None:
            sent = {row: moves.messages[row].tobytes() for row in moves.sends.nonzero()[0].tolist()}
        return moves.actions, [
            sent.get(row, b"") for row in range(len(moves.actions))
        ] if sent else ()


class LanePlayer(Player[Policy]):
    def __init__(
        self, kind: type[Policy], settings: Settings, slot: int, keys: list[int], memory: bytes
    ) -> None:
        super().__init__(kind, settings, slot, memory)
        self.minds = [self.make(_key=key) for key in keys]
        self.take_format(self.minds[0])

    def act(
        self,
        tick: int,
        lanes: NDArray[np.uint32],
        parts: Parts,
        lengths: list[int] | None,
        rewards: Floats,
        inboxes: Inboxes,
        floats: int,
    ) -> Answer:
        seen = self.format.kept(parts)
        observations = self.format.split(parts, lengths)
        replies = []
        sent = {}
        for row, (lane, reward) in enumerate(zip(lanes.tolist(), rewards.tolist(), strict=True)):
            mind = self.minds[lane]
            mind.tick = tick
            mind.reward = reward
            mind.inbox = inboxes[row] if inboxes else []
            replies.append(mind.act(observations[row]))
            mind.inbox = []  # Old messages would slow every collection.
            if mind._outgoing:
                sent[row], mind._outgoing = mind._outgoing, b""
        shape = self.action_shape(floats)
        if self.kind._central:
            replies = [_without_gaps(orders, shape[-1]) for orders in replies]
        moves = self.format.single_moves(replies, seen, shape, lambda row: "act returned")
        return self.answer(moves, sent)

    def save(self, lane: int) -> bytes:
        check_method(self.kind, "save")
        return as_bytes(self.minds[lane].save(), "what save returns")


class BatchPlayer(Player[BatchPolicy]):
    def __init__(
        self, kind: type[BatchPolicy], settings: Settings, slot: int, keys: list[int], memory: bytes
    ) -> None:
        super().__init__(kind, settings, slot, memory)
        self.mind = self.make(_keys=keys, lane_count=len(keys))
        self.take_format(self.mind)

    def act(
        self,
        tick: int,
        lanes: NDArray[np.uint32],
        parts: Parts,
        lengths: list[int] | None,
        rewards: Floats,
        inboxes: Inboxes,
        floats: int,
    ) -> Answer:
        mind = self.mind
        mind.tick, mind.lanes, mind.rewards = tick, lanes, rewards
        mind._inboxes, mind._outgoing = inboxes, {}
        seen = self.format.kept(parts)
        reply = mind.act(self.format.observations(parts))
        moves = self.format.moves(reply, seen, self.action_shape(floats))
        return self.answer(moves, mind._outgoing)

    def save(self, lane: int) -> bytes:
        check_method(self.kind, "save")
        return as_bytes(self.mind.save(lane), "what save returns")
