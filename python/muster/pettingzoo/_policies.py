"""Lets a user's policy class see and act in the environment's own spaces."""

import copy
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from muster._core import InputError, PolicyError, Settings
from muster._vetting import has_method
from muster.pettingzoo._rows import Status
from muster.pettingzoo._translator import Translator, agents_of
from muster.policy import BatchPolicy, Policy


def _refuse_sample(*_: object, **__: object) -> NoReturn:
    raise PolicyError("a BatchPolicy's action_space serves all lanes; draw from self.rngs instead")


def _play_one(mind: Any, method: Any, raw: Any, acting: bool) -> Any:
    translator: Translator = mind._translator
    live = translator.row_of(raw).item(0) == Status.LIVE
    reply = method(mind, translator.observation(raw)) if live else None
    return translator.reply(reply) if acting else reply


def _play_rows(mind: Any, method: Any, raw: Any, acting: bool) -> Any:
    translator: Translator = mind._translator
    mind.live = live = translator.row_of(raw)[:, 0] == Status.LIVE
    reply = method(mind, translator.observation(raw))
    if acting:
        reply = translator.reply(reply, live.shape)
    for lane in mind.lanes[~live].tolist():
        mind._outboxes.pop(lane, None)
    if translator.message_size and isinstance(reply, dict):
        return {**reply, "send": live & np.asarray(reply.get("send", True), bool)}
    return reply


def adapt(kind: Any, settings: Settings) -> Any:
    agents = agents_of(settings)
    width = max(agent.action.stop for agent in agents)
    play = _play_one if issubclass(kind, Policy) else _play_rows

    class Adapted(kind):  # type: ignore[misc]
        # A coordinator on the radio has no spaces, and plays as it is.
        _translator: Translator | None = None

        def __init__(self) -> None:
            if self.slot == len(agents):
                super().__init__()
                return
            own = agents[self.slot]
            self.agent, self.observation_space = own.name, own.observation.space
            super().__init__()
            if self.observation_size is not None:
                raise InputError("observation_size has no place here; the environment sets it")
            self._translator = Translator(own, width, self.message_size, self.flat is True)
            if self._translator.flat:
                self.flat: Any = False  # The translator needs the parts.

        @cached_property
        def action_space(self) -> Any:
            space: Any = copy.deepcopy(agents[self.slot].action.space)
            if issubclass(kind, BatchPolicy):
                space.sample = _refuse_sample
            else:
                space.seed(self._key >> 1)
            return space

        def act(self, raw: Any) -> Any:
            return play(self, kind.act, raw, True) if self._translator else kind.act(self, raw)

    def talk(self: Adapted, raw: Any) -> Any:
        return play(self, kind.talk, raw, False) if self._translator else kind.talk(self, raw)

    if has_method(kind, "talk"):
        Adapted.talk = talk
    Adapted.__name__ = kind.__name__
    return Adapted
