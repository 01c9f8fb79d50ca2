"""Names for the rover domain's numbers, for a single row or for a batch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]

# The middle of each sensor's quadrant as [forward, left]: front left, back left, back right and
# front right.
QUADRANTS: Rows = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]], np.float32)


class Readings(NamedTuple):
    pois: Rows  # By quadrant.
    rovers: Rows


class State(NamedTuple):
    rovers: Rows  # Rows of x, y and the heading's x and y, which are 0 for a rover that is down.
    pois: Rows  # Rows of x, y and value.


def readings(observation: Rows) -> Readings:
    return Readings(observation[..., :4], observation[..., 4:])


def state(row: Rows) -> State:
    """What a coordinator sees in one trial."""
    end = 2 + 4 * int(row[0])
    return State(row[2:end].reshape(-1, 4), row[end:].reshape(-1, 3))
