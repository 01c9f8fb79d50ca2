"""The Gymnasium spaces of one agent."""

from typing import Any

import numpy as np
from gymnasium import spaces

from muster._format import Format, Shape

Space = spaces.Space[Any]


def observation_space(form: Format) -> Space:
    own = spaces.Box(-np.inf, np.inf, (form.observation_size,))
    if not form.message_size:
        return own
    inbox = (form.inbox_size,)
    parts: list[tuple[str, Space]] = [
        ("observation", own),
        ("messages", spaces.Box(-np.inf, np.inf, (*inbox, form.message_size))),
        ("mask", spaces.MultiBinary(form.inbox_size)),
        ("sender", spaces.Box(-1, form.radio_slots - 1, inbox, np.int32)),
        ("age", spaces.Box(0, form.settings["radio.delay"] + 1, inbox, np.int32)),
    ]
    if form.shows_round:
        parts.append(("round", spaces.Box(0, form.settings["radio.rounds"] - 1, (1,), np.int32)))
    if not form.flat:
        return spaces.Dict(parts)
    bounds: Any = spaces.flatten_space(spaces.Dict(parts))
    return spaces.Box(np.float32(bounds.low), np.float32(bounds.high))


def sampling_mask(form: Format, choices: Any) -> Any:
    """The mask of the choices, as `action_space.sample` takes it when there is a message too."""
    if form.flat:
        return (choices, *np.ones((form.message_size, 2), np.int8))
    return {"action": choices, "message": None} if form.message_size else choices


def action_space(form: Format, shape: Shape) -> Space:
    low, high = form.spaces.action_low, form.spaces.action_high
    if form.flat and form.discrete:
        return spaces.MultiDiscrete([form.choices] + [2] * form.message_size)
    if form.flat:
        # Libraries need bounds. The radio carries any number.
        bounds = np.array([(low, high)] * shape[0] + [(-1, 1)] * form.message_size, np.float32)
        return spaces.Box(bounds[:, 0], bounds[:, 1])
    own: Space = spaces.Discrete(form.choices) if form.discrete else spaces.Box(low, high, shape)
    if not form.message_size:
        return own
    return spaces.Dict(action=own, message=spaces.Box(-np.inf, np.inf, (form.message_size,)))
