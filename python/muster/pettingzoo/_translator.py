"""Between one agent's rows and what its policy, or a trainer, sees and gives."""

import copy
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from muster._core import InputError, PolicyError, Settings
from muster.pettingzoo._rows import Agent, Floats


def agents_of(settings: Settings) -> list[Agent]:
    return [Agent.of(entry) for entry in settings["pettingzoo.agents"]]


class Translator:
    """Arrays may have a first axis of rows. `width` is the size of the team's longest action."""

    def __init__(self, agent: Agent, width: int, message_size: int, flat: bool) -> None:
        self.agent = agent
        self.width = width
        self.message_size = message_size
        self.flat = flat and message_size > 0

    def row_of(self, raw: Any) -> Floats:
        row: Floats = raw["observation"] if self.message_size else raw
        return row

    def observation(self, raw: Any) -> Any:
        row = self.row_of(raw)
        if not self.flat:
            own = self.agent.observation.read(row)
            return {**raw, "observation": own} if self.message_size else own
        parts = [leaf.read(row) for leaf in self.agent.observation.leaves()]
        parts += [part for name, part in raw.items() if name != "observation"]
        rows = [np.reshape(part, (*row.shape[:-1], -1)) for part in parts]
        return np.concatenate(rows, axis=-1, dtype=np.float32)

    def reply(self, given: Any, axes: tuple[int, ...] = ()) -> Any:
        rows = np.zeros((*axes, self.width), np.float32)
        try:
            if self.flat and given is not None and not isinstance(given, Mapping):
                return {"action": rows, "message": self._write_flat(np.asarray(given), rows)}
            action = (given or {}).get("action") if self.message_size else given
            if action is None:
                rows[..., : len(self.agent.idle)] = self.agent.idle
            else:
                self.agent.action.check(action)
                self.agent.action.write(action, rows)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            place = ' as the "action" of a dict' if self.message_size and not self.flat else ""
            raise PolicyError(
                f"{self.agent.name} gave {reprlib.repr(given)}, but must give an action of "
                f"{self.agent.action.space}{place}: {error}"
            ) from None
        return {**(given or {}), "action": rows} if self.message_size else rows

    def _write_flat(self, numbers: Any, rows: Floats) -> Any:
        """Returns what follows the action."""
        for leaf in self.agent.action.leaves():
            own = numbers[..., : leaf.count].reshape(rows.shape[:-1] + leaf.shape)
            leaf.check(own)
            leaf.write(own, rows)
            numbers = numbers[..., leaf.count :]
        return numbers

    def observation_space(self, raw: Any) -> spaces.Space[Any]:
        """From the space of the rows."""
        own: spaces.Space[Any] = self.agent.observation.space
        if not self.flat:
            parts = {**raw.spaces, "observation": own} if self.message_size else None
            return spaces.Dict(list(parts.items())) if parts else own
        rest = [spaces.flatten_space(part) for name, part in raw.items() if name != "observation"]
        return _box([*self.agent.observation.leaves(), *rest])

    def action_space(self, raw: Any) -> spaces.Space[Any]:
        own: spaces.Space[Any] = copy.deepcopy(self.agent.action.space)
        if not self.flat:
            return spaces.Dict(action=own, message=raw["message"]) if self.message_size else own
        leaves = list(self.agent.action.leaves())
        if not any(leaf.whole for leaf in leaves):
            return _box([*leaves, spaces.Box(-1, 1, (self.message_size,))])
        if not all(leaf.whole for leaf in leaves):
            raise InputError(f"flat=True cannot join whole and real numbers, as in {own}")
        bounds = _box([*leaves, spaces.Box(0, 1, (self.message_size,))])
        low, high = bounds.low.astype(int), bounds.high.astype(int)
        return spaces.MultiDiscrete(high - low + 1, start=low)


def _box(parts: list[Any]) -> spaces.Box:
    low = np.concatenate([np.ravel(part.low) for part in parts], dtype=np.float32)
    high = np.concatenate([np.ravel(part.high) for part in parts], dtype=np.float32)
    return spaces.Box(low, high)
