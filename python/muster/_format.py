"""The form of observations and actions, which environments and policies have in common."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from muster._checks import flag, shaped, whole_number, whole_numbers
from muster._core import MOST_MESSAGE_BYTES, InputError, PolicyError, Settings, Spaces

Floats = NDArray[np.float32]
Parts = dict[str, NDArray[Any]]
Shape = tuple[int, ...]

BROADCAST = -1
_NO_ACTIONS = np.zeros(0, np.float32)


class Moves(NamedTuple):
    actions: Floats  # With `discrete`, the choices.
    messages: Floats | None = None
    sends: NDArray[np.bool_] | None = None
    addressees: NDArray[np.int64] | None = None


class Format:
    def __init__(
        self,
        settings: Settings,
        observation_size: int | None = None,
        message_size: int = 0,
        inbox_size: int | None = None,
        discrete: bool = False,
        flat: bool = False,
    ) -> None:
        self.settings = settings
        self.radio_slots: int = settings["agents"] + ("coordinator.position" in settings)
        # 0 leaves observations as long as they are.
        self.observation_size = _size("observation_size", observation_size, 0)
        self.message_size = whole_number("message_size", message_size, 0, MOST_MESSAGE_BYTES // 4)
        self.inbox_size = _size("inbox_size", inbox_size, max(1, self.radio_slots - 1))
        self.discrete = flag("discrete", discrete)
        self.flat = flag("flat", flat) and self.message_size > 0
        self.shows_round: bool = self.message_size > 0 and settings["radio.rounds"] > 1
        self.choices = self.spaces.choices(self.observation_size) if self.discrete else 0
        if self.discrete and not self.choices:
            raise InputError(f"the domain {settings['domain']} declares no discrete actions")

    @cached_property
    def spaces(self) -> Spaces:
        return Spaces.of(self.settings)

    def obstacle(self) -> str:
        """Why no message can ever arrive, if that is so."""
        for key in ("radio.max_bytes", "radio.capacity"):
            if 0 < self.settings[key] < 4 * self.message_size:
                return (
                    f"message_size = {self.message_size} takes {4 * self.message_size} bytes, "
                    f"so with {key} = {self.settings[key]} every message is dropped"
                )
        return ""

    def observations(self, parts: Parts) -> Any:
        if not self.flat:
            return parts if self.message_size else parts["observation"]
        axes = parts["observation"].shape[:-1]
        rows = [part.reshape(*axes, part.size // np.prod(axes)) for part in parts.values()]
        return np.concatenate(rows, axis=-1, dtype=np.float32)

    def split(self, parts: Parts, lengths: list[int] | None = None) -> Sequence[Any]:
        """One observation for each place on the first axis, cut to its length if one is given."""
        if not lengths and (self.flat or not self.message_size):
            return list(self.observations(parts))
        rows = list(parts["observation"])
        if lengths:
            rows = [row[:length] for row, length in zip(rows, lengths, strict=True)]
        if not self.message_size:
            return rows
        columns = zip(*{**parts, "observation": rows}.values(), strict=True)
        return [self.observations(dict(zip(parts, own, strict=True))) for own in columns]

    def moves(self, reply: Any, axes: Shape, action_shape: Shape, talking: bool = False) -> Moves:
        """Checks a reply whose arrays start with `axes`. While `talking`, only messages count."""
        parts = self._parts(reply, axes, action_shape, talking)
        actions = _NO_ACTIONS if talking else self._actions(parts.get("action"), axes, action_shape)
        if parts.get("message") is None:
            return Moves(actions)
        messages = shaped("messages", parts["message"], (*axes, self.message_size))
        sends = np.ones(axes, bool)
        if "send" in parts:
            sends = shaped("send flags", parts["send"], axes, bool)
        if parts.get("to") is None:
            return Moves(actions, messages, sends)
        addressees = shaped("addressees", parts["to"], axes)
        whole_numbers("addressee", addressees, BROADCAST, self.radio_slots - 1)
        return Moves(actions, messages, sends, addressees.astype(np.int64))

    def single_moves(
        self,
        replies: Sequence[Any],
        action_shape: Shape,
        blame: Callable[[int], str],
        talking: bool = False,
    ) -> Moves:
        """`moves` from a reply for each row. `blame(row)` starts the text of an error."""
        try:
            return self.moves(
                self._join(replies, action_shape, talking), (len(replies),), action_shape, talking
            )
        except PolicyError:
            for row, reply in enumerate(replies):
                try:
                    self.moves(
                        self._join([reply], action_shape, talking), (1,), action_shape, talking
                    )
                except PolicyError:
                    raise PolicyError(
                        f"{blame(row)} {_shown(reply)}, but must give {self._wanted(action_shape)}"
                    ) from None
            raise

    def _parts(
        self, reply: Any, axes: Shape, action_shape: Shape, talking: bool
    ) -> Mapping[str, Any]:
        if not self.message_size:
            return {"action": reply}
        if reply is None:
            return {}
        if self.flat and not isinstance(reply, Mapping):
            width = 1 if self.discrete else action_shape[0]
            if talking and np.ndim(reply) > 0:  # Whatever precedes the message is ignored.
                return {"message": np.asarray(reply)[..., -self.message_size :]}
            row = shaped("actions", reply, (*axes, width + self.message_size))
            action = row[..., 0] if self.discrete else row[..., :width]
            return {"action": action, "message": row[..., width:]}
        if not isinstance(reply, Mapping) or reply.keys() - {"action", "message", "send", "to"}:
            raise PolicyError('with message_size, an action is {"action": ..., "message": ...}')
        return reply

    def _actions(self, given: Any, axes: Shape, action_shape: Shape) -> Any:
        if action_shape == (0,) and given is None:
            given = np.zeros((*axes, 0))
        if not self.discrete:
            return shaped("actions", given, (*axes, *action_shape))
        choices = shaped("choices", given, axes)
        whole_numbers("choice", choices, 0, self.choices - 1)
        return choices

    def _join(self, replies: Sequence[Any], action_shape: Shape, talking: bool) -> Any:
        """Single replies as one along a first axis. None stands for doing or saying nothing."""
        idle = 0 if self.discrete else np.zeros(action_shape)
        if not self.message_size:
            return [idle if reply is None else reply for reply in replies]
        parts = [self._parts(reply, (), action_shape, talking) for reply in replies]

        def column(name: str, otherwise: Any) -> list[Any]:
            return [otherwise if part.get(name) is None else part[name] for part in parts]

        return {
            "action": column("action", idle),
            "message": column("message", np.zeros(self.message_size)),
            "send": [part.get("message") is not None and part.get("send", True) for part in parts],
            "to": column("to", BROADCAST) if any("to" in part for part in parts) else None,
        }

    def _wanted(self, action_shape: Shape) -> str:
        message = f'"message": {self.message_size} numbers, "to": a slot or None'
        if action_shape == (0,):
            return f"{{{message}}}" if self.message_size else "None, as it has no action"
        action = f"{action_shape[-1]} numbers"
        if len(action_shape) > 1:
            action += f" for each of the {action_shape[0]} agents"
        if self.discrete:
            action = f"a whole number from 0 to {self.choices - 1}"
        if self.flat:
            return f"one row: {action}, and then {self.message_size} numbers"
        return f'{{"action": {action}, {message}}}' if self.message_size else action


def _size(name: str, value: int | None, otherwise: int) -> int:
    return otherwise if value is None else whole_number(name, value, 1)


def _shown(reply: Any) -> str:
    if getattr(reply, "ndim", 0):
        return f"an array of the shape {tuple(reply.shape)}"
    return reprlib.repr(reply)
