"""The picture of the fire domain, for `render()`."""

import numpy as np
from numpy.typing import NDArray

from muster import fire
from muster._canvas import AGENT, GROUND, SIDE, disc
from muster._core import Settings
from muster._format import Floats

_BUILDING, _ASH, _FIRE = (190, 186, 178), (110, 110, 110), (213, 94, 0)


def draw(settings: Settings, state: Floats) -> NDArray[np.uint8]:
    roads = fire.city(settings).roads()
    scale = max(1, SIDE // max(roads.shape))
    palette = np.array([_BUILDING, GROUND], np.uint8)
    image: NDArray[np.uint8] = palette[roads.view(np.uint8)].repeat(scale, 0).repeat(scale, 1)
    unit = max(scale, 10)
    fires, fighters = fire.state(state)
    for (x, y), intensity, _ in fires:
        radius = unit * (0.2 + 0.08 * min(intensity, 4))
        disc(image, (x + 0.5) * scale, (y + 0.5) * scale, radius, _FIRE if intensity else _ASH)
    for slot, ((x, y), _, _) in enumerate(fighters):
        # Each has its own spot in the cell, so that a crew shows as several.
        across, down = 0.2 + 0.2 * (slot % 4), 0.2 + 0.2 * (slot // 4 % 4)
        disc(image, (x + across) * scale, (y + down) * scale, max(2, unit * 0.12), AGENT)
    return image
