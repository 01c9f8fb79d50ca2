"""The fire domain as a `muster._format.Domain`."""

import numpy as np
from numpy.typing import NDArray

from muster import fire
from muster._canvas import SIDE, disc
from muster._core import Settings
from muster._format import Floats

HAS_GOAL = True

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


def menu(settings: Settings, observations: Floats) -> Floats:
    """Waiting and the four steps; then longer strides on foot, and otherwise each fire in sight."""
    axes = observations.shape[:-1]
    if settings["fire.setting"] == "walking":
        strides = [_STEPS[1:] * cells for cells in range(2, settings["fire.speed"] + 1)]
        moves = np.concatenate([_STEPS, *strides])
        return np.broadcast_to(moves, (*axes, *moves.shape))
    cells = observations[..., : observations.shape[-1] // 4 * 4].reshape(*axes, -1, 4)[..., :2]
    jumps = np.where(cells[..., 1:, :] < 0, 0, cells[..., 1:, :] - cells[..., :1, :])
    return np.concatenate([np.broadcast_to(_STEPS, (*axes, *_STEPS.shape)), jumps], axis=-2)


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
