"""Loads a policy's class, and plays it for the C++ agent loop (bindings/policy.cpp)."""

import difflib
import functools
import importlib.util
import linecache
import os
import sys
import traceback
import types
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from muster import _loading
from muster._core import PolicyError, Settings
from muster._format import Floats, Format, Moves, Parts
from muster.policy import BatchPolicy, Message, Policy

Kind = TypeVar("Kind", Policy, BatchPolicy)
Inboxes = list[list[Message]] | None
Answer = tuple[Floats, Sequence[bytes]]


def explain(error: BaseException) -> str:
    """The traceback without the frames that lead to the user's code."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
        trace = trace.tb_next
    if trace is None and isinstance(error, PolicyError):
        return str(error)
    return "".join(traceback.format_exception(type(error), error, trace)).rstrip()


def load(settings: Settings, code_key: str, name: str) -> Callable[[int, list[int]], object]:
    module = _execute(settings[code_key], settings.file(code_key))
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Policy | BatchPolicy)
    }
    if name not in classes:
        nearest = difflib.get_close_matches(name, classes, n=1, cutoff=0)
        raise PolicyError(
            f"{settings[code_key]} has no class {name} that derives from muster.Policy or the like"
            + "".join(f"; did you mean {near}?" for near in nearest)
        )
    kind: Any = classes[name]
    return functools.partial(
        LanePlayer if issubclass(kind, Policy) else BatchPlayer, kind, settings
    )


def _execute(path: str, source: bytes) -> types.ModuleType:
    """Runs the text that came with the settings: on a remote host there is no such file."""
    module = types.ModuleType("muster_policy_" + os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.append(os.path.dirname(path))
    code = compile(source, path, "exec", dont_inherit=True)
    lines = importlib.util.decode_source(source).splitlines(keepends=True)
    linecache.cache[path] = (len(source), None, lines, path)
    _loading.path = path
    exec(code, vars(module))
    _loading.path = None
    return module


def _params(settings: Settings, keys: list[str]) -> dict[str, Any]:
    params: dict[str, Any] = {}
    for key in keys:
        *tables, name = key.split(".")[1:]
        owner = params
        for table in tables:
            owner = owner.setdefault(table, {})
        owner[name] = settings[key]
    return params


class Player(Generic[Kind]):
    def __init__(self, kind: type[Kind], settings: Settings, slot: int) -> None:
        self.kind: type[Kind] = kind
        self.settings = settings
        self.slot = slot
        self.param_keys = [key for key in settings.keys() if key.startswith("params.")]  # noqa: SIM118
        if kind._central != (slot == settings["agents"]):
            raise PolicyError(
                f"{kind.__name__} has the wrong role. A coordinator must list muster.Coordinator "
                "among its bases, itself or through a class of the same file, and an agent's "
                "policy must list no base whose name ends in Coordinator"
            )

    def make(self, **attributes: object) -> Kind:
        mind = object.__new__(self.kind)
        params = _params(self.settings, self.param_keys)
        vars(mind).update(attributes, slot=self.slot, settings=self.settings, params=params, tick=0)
        self.kind.__init__(mind)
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
    def __init__(self, kind: type[Policy], settings: Settings, slot: int, keys: list[int]) -> None:
        super().__init__(kind, settings, slot)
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
        reply = self.format.join(replies, np.zeros(shape))
        return self.answer(self.format.moves(reply, seen, shape), sent)


class BatchPlayer(Player[BatchPolicy]):
    def __init__(
        self, kind: type[BatchPolicy], settings: Settings, slot: int, keys: list[int]
    ) -> None:
        super().__init__(kind, settings, slot)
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
