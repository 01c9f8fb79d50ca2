"""The rover domain as a `muster._format.Domain`."""

import numpy as np
from numpy.typing import NDArray

from muster import rover
from muster._canvas import SIDE, disc
from muster._core import Settings
from muster._format import Choices, Floats

HAS_GOAL = False

_COMPASS = [[0, 0], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]
_GROUND, _POI, _ROVER = (246, 243, 236), (230, 159, 0), (0, 114, 178)


def observation_size(settings: Settings) -> int:
    return 2 * len(rover.QUADRANTS)


def action_bound(settings: Settings) -> float:
    return float(settings["rover.speed"])


def choices(settings: Settings, observation_size: int) -> int:
    return len(_COMPASS)


def decode(settings: Settings, observations: Floats, chosen: Choices) -> Floats:
    moves = np.array(_COMPASS, np.float32) * np.float32(action_bound(settings))
    return moves.take(chosen, axis=0)


def draw(settings: Settings, state: Floats) -> NDArray[np.uint8]:
    image = np.full((SIDE, SIDE, 3), _GROUND, np.uint8)
    scale = SIDE / settings["rover.size"]
    rovers, pois = rover.state(state)
    for x, y, value in pois.tolist():
        disc(image, x * scale, y * scale, 3 + 6 * value / (pois[:, 2].max() or 1), _POI)
    for x, y, heading_x, heading_y in rovers.tolist():
        disc(image, x * scale, y * scale, 5, _ROVER)
        disc(image, x * scale + 6 * heading_x, y * scale + 6 * heading_y, 2, _ROVER)
    return np.ascontiguousarray(image[::-1])
