"""The fire domain as a `muster._format.Domain`."""

import numpy as np
from numpy.typing import NDArray

from muster import fire
from muster._canvas import SIDE, disc
from muster._core import Settings
from muster._format import Choices, Floats

HAS_GOAL = True

_MOST_FIRES = 100_000
_STEPS = np.array([[0, 0], [0, -1], [-1, 0], [1, 0], [0, 1]], np.float32)
_BUILDING, _ROAD, _ASH = (190, 186, 178), (246, 243, 236), (110, 110, 110)
_FIRE, _FIGHTER = (213, 94, 0), (0, 114, 178)


def observation_size(settings: Settings) -> int:
    return 4 + 4 * int(settings["fire.count"])


def action_bound(settings: Settings) -> float:
    if settings["fire.setting"] == "walking":
        return float(settings["fire.speed"])
    city = fire.city(settings)
    return max(city.width, city.height) - 1


def choices(settings: Settings, observation_size: int) -> int:
    """Waiting and the four steps; then longer strides on foot, and otherwise each fire in sight."""
    if settings["fire.setting"] == "walking":
        return 1 + 4 * int(settings["fire.speed"])
    return len(_STEPS) + (max(0, observation_size // 4 - 1) if observation_size else _MOST_FIRES)


def decode(settings: Settings, observations: Floats, chosen: Choices) -> Floats:
    if settings["fire.setting"] == "walking":
        strides = [_STEPS[1:] * cells for cells in range(2, settings["fire.speed"] + 1)]
        return np.concatenate([_STEPS, *strides]).take(chosen, axis=0)
    # A step aims at the fighter's own cell here, and a jump takes no step.
    here = np.arange(0, observations.size, observations.shape[-1]).reshape(chosen.shape)
    offset = 4 * np.maximum(chosen - len(_STEPS) + 1, 0)
    target = here + offset * (offset < observations.shape[-1])
    actions = _STEPS.take(chosen * (chosen < len(_STEPS)), axis=0)
    for axis in range(min(2, observations.shape[-1])):
        place = observations.take(target + axis)
        actions[..., axis] += (place - observations.take(here + axis)) * (place >= 0)
    return actions


def draw(settings: Settings, state: Floats) -> NDArray[np.uint8]:
    roads = fire.city(settings).roads()
    scale = max(1, SIDE // max(roads.shape))
    palette = np.array([_BUILDING, _ROAD], np.uint8)
    image: NDArray[np.uint8] = palette[roads.view(np.uint8)].repeat(scale, 0).repeat(scale, 1)
    unit = max(scale, 10)
    fires, fighters = fire.state(state)
    for (x, y), intensity, _ in fires:
        radius = unit * (0.2 + 0.08 * min(intensity, 4))
        disc(image, (x + 0.5) * scale, (y + 0.5) * scale, radius, _FIRE if intensity else _ASH)
    for slot, ((x, y), _, _) in enumerate(fighters):
        # Each has its own spot in the cell, so that a crew shows as several.
        across, down = 0.2 + 0.2 * (slot % 4), 0.2 + 0.2 * (slot // 4 % 4)
        disc(image, (x + across) * scale, (y + down) * scale, max(2, unit * 0.12), _FIGHTER)
    return image
