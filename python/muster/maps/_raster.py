"""Draws outlines and lines into a grid. An edge is a row of x0, y0, x1 and y1, in cells."""

import numpy as np
from numpy.typing import NDArray

from muster.maps._city import Mask

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def _crossings(edges: Floats, rows: int, offset: float) -> tuple[Integers, Integers, Floats]:
    """Where the edges cross the lines y = row + offset: the edge, the row and x of each crossing.
    An edge includes only its end with the smaller y, so a closed outline crosses in pairs."""
    first, end = np.sort(np.ceil(edges[:, 1::2] - offset).clip(0, rows).astype(np.int64)).T
    counts = end - first
    edge = np.repeat(np.arange(len(edges)), counts)
    row = np.arange(len(edge)) - np.repeat(counts.cumsum() - end, counts)
    x0, y0, x1, y1 = edges[edge].T
    return edge, row, x0 + (row + offset - y0) / (y1 - y0) * (x1 - x0)


def fill(edges: Floats, owners: Integers, shape: tuple[int, int]) -> Mask:
    """The cells whose middle lies in a polygon. `owners` names each edge's polygon. The even-odd
    rule keeps holes, whatever the order and the direction of the edges."""
    height, width = shape
    edge, row, x = _crossings(edges, height, 0.5)
    order = np.lexsort((x, row, owners[edge]))
    column = np.ceil(x[order] - 0.5).clip(0, width).astype(np.int64)
    changes = np.zeros((height, width + 1), np.int32)
    np.add.at(changes, (row[order], column), np.tile([1, -1], len(order) // 2))
    return changes.cumsum(axis=1, dtype=np.int32)[:, :width] > 0


def trace(edges: Floats, shape: tuple[int, int]) -> Mask:
    """The cells that the edges pass through. They connect along rows and columns."""
    touched = np.zeros(shape, np.bool_)
    for grid, lines in ((touched, edges), (touched.T, edges[:, [1, 0, 3, 2]])):
        # A point on a border belongs to the cell after it, so the offset is just below the border.
        _, row, x = _crossings(lines, len(grid) - 1, 1 - 1e-9)
        inside = (x >= 0) & (x < grid.shape[1])
        for side in (0, 1):
            grid[row[inside] + side, x[inside].astype(np.int64)] = True
    return touched
