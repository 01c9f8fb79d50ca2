"""The form of observations and actions, which environments and policies have in common."""

import importlib
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from muster._core import MOST_MESSAGE_BYTES, InputError, PolicyError, Settings

Floats = NDArray[np.float32]
Choices = NDArray[np.intp]
Parts = dict[str, NDArray[Any]]


class Domain(Protocol):
    """What the subpackage of each domain says about its rows of floats."""

    HAS_GOAL: bool  # Without one, only the clock ends a trial.

    def observation_size(self, settings: Settings) -> int:
        """Of the longest observation."""

    def action_bound(self, settings: Settings) -> float:
        """Every action within this of zero is legal."""

    def choices(self, settings: Settings, observation_size: int) -> int:
        """How many actions `discrete` chooses from. A size of 0 stands for any length."""

    def decode(self, settings: Settings, observations: Floats, chosen: Choices) -> Floats:
        """The actions that those choices stand for."""

    def draw(self, settings: Settings, state: Floats) -> NDArray[np.uint8]: ...


def domain_of(settings: Settings) -> Domain:
    return cast(Domain, importlib.import_module(f"muster.{settings['domain']}._env"))


class Moves(NamedTuple):
    actions: Floats
    messages: Floats | None
    sends: NDArray[np.bool_] | None


def whole_number(name: str, value: object, low: int, high: int = 2**31) -> int:
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InputError(f"{name} = {value!r}: must be a whole number from {low} to {high}")
    return int(value)


def as_bytes(data: Any, what: str) -> bytes:
    try:
        return bytes(memoryview(data))
    except TypeError:
        raise TypeError(f"{what} must be bytes or an array, not {type(data).__name__}") from None


def shaped(what: str, value: object, shape: tuple[int, ...], kind: type = np.float32) -> Any:
    if value is None:
        raise PolicyError(f"the {what} are None, but need the shape {shape}")
    try:
        array: NDArray[Any] = np.asarray(value, kind, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PolicyError(f"the {what} are not numbers of the shape {shape}: {error}") from None
    if array.shape != shape:
        raise PolicyError(f"the {what} have the shape {array.shape}, but need {shape}")
    return array


@dataclass
class Format:
    settings: Settings
    observation_size: int  # 0 leaves observations as long as they are.
    message_size: int
    inbox_size: int
    discrete: bool

    @classmethod
    def checked(
        cls,
        settings: Settings,
        observation_size: int | None,
        message_size: int,
        inbox_size: int | None,
        discrete: bool,
    ) -> "Format":
        if discrete not in (False, True):
            raise InputError(f"discrete = {discrete!r}: must be True or False")
        others = max(1, settings["agents"] - 1)
        return cls(
            settings,
            0
            if observation_size is None
            else whole_number("observation_size", observation_size, 1),
            whole_number("message_size", message_size, 0, MOST_MESSAGE_BYTES // 4),
            others if inbox_size is None else whole_number("inbox_size", inbox_size, 1),
            discrete,
        )

    def observations(self, parts: Parts) -> Any:
        return parts if self.message_size else parts["observation"]

    def kept(self, parts: Parts) -> Floats:
        """The observations for `moves`, out of reach of a caller who scales them in place."""
        return parts["observation"].copy() if self.discrete else parts["observation"]

    def split(self, parts: Parts, lengths: list[int] | None = None) -> Sequence[Any]:
        """One observation for each place on the first axis, cut to its length if one is given."""
        rows = list(parts["observation"])
        if lengths:
            rows = [row[:length] for row, length in zip(rows, lengths, strict=True)]
        if not self.message_size:
            return rows
        columns = {**parts, "observation": rows}.values()
        return [dict(zip(parts, own, strict=True)) for own in zip(*columns, strict=True)]

    def _join(self, replies: Sequence[Any], idle: Any) -> Any:
        """Single replies as one along a first axis. None stands for `idle`, and for silence."""
        idle = 0 if self.discrete else idle
        if not self.message_size:
            return [idle if reply is None else reply for reply in replies]
        parts = [_parts_of(reply) for reply in replies]
        silence = np.zeros(self.message_size)
        return {
            "action": [idle if part.get("action") is None else part["action"] for part in parts],
            "message": [
                silence if part.get("message") is None else part["message"] for part in parts
            ],
            "send": [part.get("message") is not None and part.get("send", True) for part in parts],
        }

    def moves(self, reply: Any, observations: Floats, action_shape: tuple[int, ...]) -> Moves:
        """Checks the reply to all these observations, and brings it into the world's form."""
        axes = observations.shape[:-1]
        parts = _parts_of(reply) if self.message_size else {"action": reply}
        if self.discrete:
            actions = self._chosen(shaped("choices", parts.get("action"), axes), observations)
        else:
            actions = shaped("actions", parts.get("action"), (*axes, *action_shape))
        if parts.get("message") is None:
            return Moves(actions, None, None)
        return Moves(
            actions,
            shaped("messages", parts["message"], (*axes, self.message_size)),
            shaped("send flags", parts["send"], axes, bool)
            if "send" in parts
            else np.ones(axes, bool),
        )

    def single_moves(
        self,
        replies: Sequence[Any],
        observations: Floats,
        action_shape: tuple[int, ...],
        blame: Callable[[int], str],
    ) -> Moves:
        """`moves` from a reply for each observation. `blame(row)` starts the text of an error."""
        idle = np.zeros(action_shape)
        try:
            return self.moves(self._join(replies, idle), observations, action_shape)
        except PolicyError:
            for row, reply in enumerate(replies):
                try:
                    self.moves(self._join([reply], idle), observations[row : row + 1], action_shape)
                except PolicyError:
                    raise PolicyError(
                        f"{blame(row)} {_shown(reply)}, but must give {self._wanted(action_shape)}"
                    ) from None
            raise

    def _wanted(self, action_shape: tuple[int, ...]) -> str:
        action = f"{action_shape[-1]} numbers"
        if len(action_shape) > 1:
            action += f" for each of the {action_shape[0]} agents"
        if self.discrete:
            action = f"a whole number from 0 to {self._choices() - 1}"
        if not self.message_size:
            return action
        return f'{{"action": {action}, "message": {self.message_size} numbers}}'

    def _choices(self) -> int:
        return domain_of(self.settings).choices(self.settings, self.observation_size)

    def _chosen(self, choices: Floats, observations: Floats) -> Floats:
        count = self._choices()
        legal = (choices >= 0) & (choices < count) & (choices == np.floor(choices))
        if not legal.all():
            place = np.argwhere(~legal)[0].tolist()
            raise PolicyError(
                f"the choice at {place} is {choices[tuple(place)]:.10g}, "
                f"but must be a whole number from 0 to {count - 1}"
            )
        return domain_of(self.settings).decode(self.settings, observations, choices.astype(np.intp))


def _shown(reply: Any) -> str:
    if getattr(reply, "ndim", 0):
        return f"an array of the shape {tuple(reply.shape)}"
    return reprlib.repr(reply)


def _parts_of(reply: Any) -> Mapping[str, Any]:
    if reply is None:
        return {}
    if not isinstance(reply, Mapping) or not reply.keys() <= {"action", "message", "send"}:
        raise PolicyError('with message_size, an action is {"action": ..., "message": ...}')
    return reply
