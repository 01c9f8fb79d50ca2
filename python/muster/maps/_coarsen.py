"""Merges pixels into larger cells, and keeps the roads connected."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from muster._core import InputError
from muster.maps._city import Mask, grid_shape, road_networks

Indices = NDArray[np.int64]


def coarsen(free: Mask, walls: Mask | None, pixel: float, cell: float) -> Mask:
    """A cell is road if most of its pixels are free and none is a wall, or a passage needs it."""
    if cell < pixel * (1 - 1e-6):
        raise InputError(f"--cell {cell:g} is less than a pixel, which is {pixel:g} m")
    grid_shape(len(free) * pixel, free.shape[1] * pixel, cell)
    rows, columns = (((np.arange(side) + 0.5) * pixel / cell).astype(int) for side in free.shape)

    def count(pixels: Mask) -> NDArray[np.int32]:
        tops, lefts = (np.unique(cells, return_index=True)[1] for cells in (rows, columns))
        return np.add.reduceat(np.add.reduceat(pixels, tops, 0, np.int32), lefts, 1)

    road = 2 * count(free) > np.outer(np.bincount(rows), np.bincount(columns))
    if walls is not None:
        road &= count(walls) == 0
    if road.any() and road.shape != free.shape:
        _reopen_passages(road, free, rows, columns)
    return road


def _reopen_passages(road: Mask, free: Mask, rows: Indices, columns: Indices) -> None:
    """Joins each network of road to the largest by a shortest path of free pixels, if it has one.
    `rows` and `columns` give the cell of each pixel."""
    labels, largest = road_networks(road)
    networks = int(labels.max())
    # The graph has a node for each network, and then one for each free pixel in a building's cell.
    nodes = labels[np.ix_(rows, columns)] * free
    ys, xs = np.nonzero(free & (nodes == 0))
    size = networks + 1 + len(ys)
    nodes[ys, xs] = np.arange(networks + 1, size)
    ends = []
    for one, other in ((nodes[1:], nodes[:-1]), (nodes[:, 1:], nodes[:, :-1])):
        joined = (one != other) & (one > 0) & (other > 0)
        ends.append([one[joined], other[joined]])
    starts, stops = np.hstack(ends)
    graph = coo_array((np.ones(len(starts)), (starts, stops)), shape=(size, size))
    _, previous = breadth_first_order(graph.tocsr(), largest, directed=False)
    for network in range(1, networks + 1):
        node = previous[network]
        while node > networks:
            pixel = node - networks - 1
            road[rows[ys[pixel]], columns[xs[pixel]]] = True
            node = previous[node]
