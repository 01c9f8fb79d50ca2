import numpy as np
from numpy.typing import NDArray

SIDE = 512
GROUND, AGENT = (246, 243, 236), (0, 114, 178)


def disc(
    image: NDArray[np.uint8], x: float, y: float, radius: float, colour: tuple[int, int, int]
) -> None:
    left, top = max(0, int(x - radius)), max(0, int(y - radius))
    patch = image[top : max(0, int(y + radius) + 1), left : max(0, int(x + radius) + 1)]
    rows, columns = np.indices(patch.shape[:2]) + 0.5
    patch[(columns + left - x) ** 2 + (rows + top - y) ** 2 <= radius**2] = colour


def dots(positions: list[tuple[float, float]]) -> NDArray[np.uint8]:
    """The picture of a domain without one of its own: the agents, scaled to fit."""
    image = np.full((SIDE, SIDE, 3), GROUND, np.uint8)
    places = np.array(positions) - np.min([(0, 0), *positions], axis=0)
    # A power of two, so that the scale seldom changes from one frame to the next.
    extent = 2 ** np.ceil(np.log2(max(places.max(), 1)))
    for x, y in ((0.05 + 0.9 * places / extent) * SIDE).tolist():
        disc(image, x, y, 5, AGENT)
    return image
