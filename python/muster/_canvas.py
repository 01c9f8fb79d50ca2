import numpy as np
from numpy.typing import NDArray

SIDE = 512


def disc(
    image: NDArray[np.uint8], x: float, y: float, radius: float, colour: tuple[int, int, int]
) -> None:
    left, top = max(0, int(x - radius)), max(0, int(y - radius))
    patch = image[top : max(0, int(y + radius) + 1), left : max(0, int(x + radius) + 1)]
    rows, columns = np.indices(patch.shape[:2]) + 0.5
    patch[(columns + left - x) ** 2 + (rows + top - y) ** 2 <= radius**2] = colour
