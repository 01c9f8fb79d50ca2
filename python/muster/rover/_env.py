"""The picture of the rover domain, for `render()`."""

import numpy as np
from numpy.typing import NDArray

from muster import rover
from muster._canvas import AGENT, GROUND, SIDE, disc
from muster._core import Settings
from muster._format import Floats

_POI = (230, 159, 0)


def draw(settings: Settings, state: Floats) -> NDArray[np.uint8]:
    image = np.full((SIDE, SIDE, 3), GROUND, np.uint8)
    scale = SIDE / settings["rover.size"]
    rovers, pois = rover.state(state)
    for x, y, value in pois.tolist():
        disc(image, x * scale, y * scale, 3 + 6 * value / (pois[:, 2].max() or 1), _POI)
    for x, y, heading_x, heading_y in rovers.tolist():
        disc(image, x * scale, y * scale, 5, AGENT)
        disc(image, x * scale + 6 * heading_x, y * scale + 6 * heading_y, 2, AGENT)
    return np.ascontiguousarray(image[::-1])
