"""Loads a policy's class, and plays it for the C++ agent loop (bindings/policy.cpp)."""

import functools
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from muster import _domains
from muster._checks import as_bytes
from muster._core import PolicyError, Settings, split_key
from muster._format import BROADCAST, Floats, Format, Moves, Parts, Shape
from muster._loading import Code
from muster._vetting import check_method, check_role, find_class, has_method
from muster.policy import BatchPolicy, Message, Outbox, Policy

Kind = TypeVar("Kind", Policy, BatchPolicy)


class Turn(NamedTuple):
    """One round for one slot, with a row for each lane that plays."""

    talking: bool
    tick: int
    round: int
    watched: int  # Rows, from the first.
    lanes: NDArray[np.uint32]
    parts: Parts
    lengths: list[int] | None  # Of the observations, if they differ.
    rewards: Floats
    inboxes: list[list[Message]] | None
    floats: int  # In one row's action; 0 while talking.


def load(settings: Settings, file: str, name: str) -> Callable[[int, list[int], bytes], object]:
    code = Code.of(settings, file)
    kind: Any = find_class(code, name)
    if adapt := _domains.addition(settings["domain"], "adapt"):
        kind = adapt(kind, settings)
    player = LanePlayer if issubclass(kind, Policy) else BatchPlayer
    return functools.partial(player, code, kind, settings)


def _params(settings: Settings, keys: list[str]) -> dict[str, Any]:
    params: dict[str, Any] = {}
    for key in keys:
        *tables, name = split_key(key)[1:]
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


@functools.cache
def _warn_once(text: str) -> None:
    print(f"[muster] warning: {text}", file=sys.stderr)


class Player(Generic[Kind]):
    def __init__(
        self,
        code: Code,
        kind: type[Kind],
        settings: Settings,
        slot: int,
        keys: list[int],
        memory: bytes,
    ) -> None:
        self.code = code
        self.kind: type[Kind] = kind
        self.settings = settings
        self.slot = slot
        self.keys = keys
        self.memory = memory
        self.param_keys = [key for key in settings if key.startswith("params.")]
        self.outboxes: defaultdict[int, Outbox] = defaultdict(Outbox)
        self.lane: int | None = None  # The one whose mind is at work.
        self.is_coordinator = slot == settings["agents"]
        check_role(kind, self.is_coordinator and "coordinator.position" not in settings)
        if memory:
            check_method(kind, "load")
        self.talks = settings["radio.rounds"] > 1 and has_method(kind, "talk")
        if self.talks:
            check_method(kind, "talk")
        self.resets = issubclass(kind, Policy) or has_method(kind, "reset")
        self.format = self._format(self._call(self._start))

    def play(self, turn: Turn) -> tuple[Floats, list[tuple[int, Outbox]]]:
        """Returns the actions, and the outbox of each row that has one."""
        moves = self._call(self._play, turn)
        if self.outboxes and (self.kind._central or self.format.message_size):
            self._refuse_bytes()
        if moves.messages is None and not self.outboxes:
            return moves.actions, []
        lanes = turn.lanes.tolist()
        self._post(moves, lanes)
        boxes = self.outboxes
        return moves.actions, [(row, boxes.pop(n)) for row, n in enumerate(lanes) if n in boxes]

    def reset(self, lane: int) -> None:
        self.outboxes.pop(lane, None)
        self._call(self._reset, lane)

    def save(self, lane: int) -> bytes:
        check_method(self.kind, "save")
        return as_bytes(self._call(self._save, lane), "what save returns")

    def _start(self) -> Kind:
        """Makes the minds, and returns one."""
        raise NotImplementedError

    def _play(self, turn: Turn) -> Moves:
        raise NotImplementedError

    def _reset(self, lane: int) -> None:
        raise NotImplementedError

    def _save(self, lane: int) -> object:
        raise NotImplementedError

    def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        self.lane = None
        try:
            with self.code:
                return method(*arguments)
        except BaseException as error:
            if self.lane is not None:
                vars(error)["muster_lane"] = self.lane  # For bindings/calls.cpp.
            raise

    def _make(self, **attributes: object) -> Kind:
        mind = object.__new__(self.kind)
        params = _params(self.settings, self.param_keys)
        vars(mind).update(attributes, slot=self.slot, settings=self.settings, params=params)
        vars(mind).update(tick=0, _outboxes=self.outboxes)
        self.kind.__init__(mind)
        if self.memory:
            mind.load(self.memory)
        return mind

    def _format(self, mind: Kind) -> Format:
        if mind._central and (mind.message_size or mind.discrete):
            raise PolicyError("a Coordinator has no radio, and its orders cannot be discrete")
        form = Format(
            self.settings,
            mind.observation_size,
            mind.message_size,
            mind.inbox_size,
            mind.discrete and not self.is_coordinator,
            mind.flat is True,  # A policy may use the name for something else.
        )
        if self.slot >= self.settings["agents"] - 1 and (obstacle := form.obstacle()):
            _warn_once(obstacle)
        return form

    def _action_shape(self, turn: Turn) -> Shape:
        floats = turn.floats
        return (self.slot, floats // self.slot) if self.kind._central else (floats,)

    def _refuse_bytes(self) -> None:
        if any(outbox.messages for outbox in self.outboxes.values()):
            raise PolicyError(
                "a Coordinator has no radio; name a Policy as coordinator.policy for that"
                if self.kind._central
                else "send() is for policies that have no message_size"
            )

    def _post(self, moves: Moves, lanes: list[int]) -> None:
        if moves.messages is None or moves.sends is None:
            return
        for row in moves.sends.nonzero()[0].tolist():
            to = BROADCAST if moves.addressees is None else int(moves.addressees[row])
            messages = self.outboxes[lanes[row]].messages
            messages[None if to == BROADCAST else to] = moves.messages[row].tobytes()


class LanePlayer(Player[Policy]):
    def _start(self) -> Policy:
        self.minds: dict[int, Policy] = {}
        for lane in range(len(self.keys)):
            self._reset(lane)
        return self.minds[0]

    def _reset(self, lane: int) -> None:
        self.lane = lane
        self.minds[lane] = self._make(_key=self.keys[lane], _lane=lane)

    def _play(self, turn: Turn) -> Moves:
        lanes, rewards = turn.lanes.tolist(), turn.rewards.tolist()
        talking, tick, number = turn.talking, turn.tick, turn.round
        watched, inboxes = turn.watched, turn.inboxes
        replies = []
        for row, observation in enumerate(self.format.split(turn.parts, turn.lengths)):
            self.lane = lanes[row]
            mind = self.minds[lanes[row]]
            mind.tick, mind._round, mind._watched = tick, number, row < watched
            mind.reward = rewards[row]
            mind.inbox = inboxes[row] if inboxes else []
            replies.append(mind.talk(observation) if talking else mind.act(observation))
            mind.inbox = []  # Old messages would slow every collection.
        shape = self._action_shape(turn)
        if self.kind._central:
            replies = [_without_gaps(orders, shape[-1]) for orders in replies]

        def blame(row: int) -> str:
            self.lane = lanes[row]
            return "talk returned" if talking else "act returned"

        return self.format.single_moves(replies, shape, blame, talking)

    def _save(self, lane: int) -> object:
        return self.minds[lane].save()


class BatchPlayer(Player[BatchPolicy]):
    def _start(self) -> BatchPolicy:
        self.mind = self._make(_keys=self.keys, lane_count=len(self.keys))
        return self.mind

    def _reset(self, lane: int) -> None:
        self.lane = lane
        if "rngs" in vars(self.mind):
            self.mind.rngs[lane] = np.random.default_rng(self.keys[lane])
        self.mind.reset(lane)

    def _play(self, turn: Turn) -> Moves:
        mind = self.mind
        mind.tick, mind.lanes, mind.rewards = turn.tick, turn.lanes, turn.rewards
        mind._round, mind._watched_rows, mind._inboxes = turn.round, turn.watched, turn.inboxes
        reply = (mind.talk if turn.talking else mind.act)(self.format.observations(turn.parts))
        return self.format.moves(reply, turn.lanes.shape, self._action_shape(turn), turn.talking)

    def _save(self, lane: int) -> object:
        return self.mind.save(lane)
