"""Names for the fire domain's numbers, and its map."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from muster._core import City, Settings

__all__ = [
    "Cell",
    "City",
    "Fighter",
    "Fire",
    "Row",
    "State",
    "View",
    "aim",
    "city",
    "state",
    "view",
]

Cell = tuple[int, int]
Row = NDArray[np.float32]


class Fire(NamedTuple):
    cell: Cell
    intensity: int  # 0 once it is out.
    crew: int  # How many fought it in the last step.


class Fighter(NamedTuple):
    cell: Cell
    fire: int | None  # The number of the fire that it is at.
    fighting: bool


class View(NamedTuple):
    here: Cell
    post: Cell | None  # The fire that the fighter is at.
    fires: list[Fire]  # Those in sight, burning or out.


class State(NamedTuple):
    fires: list[Fire]
    fighters: list[Fighter]


def view(observation: Row) -> View:
    """What one fighter sees."""
    (x, y, post_x, post_y), *rows = observation.astype(int).reshape(-1, 4).tolist()
    return View((x, y), (post_x, post_y) if post_x >= 0 else None, _fires(rows))


def state(row: Row) -> State:
    """What a coordinator sees in one trial."""
    count = int(row[0])
    rows = row[2:].astype(int).reshape(-1, 4).tolist()
    fighters = [Fighter((x, y), at if at >= 0 else None, on == 1) for x, y, at, on in rows[count:]]
    return State(_fires(rows[:count]), fighters)


def aim(here: Cell, target: Cell) -> Cell:
    """The action that fights the fire in `target`, or goes to that street."""
    return target[0] - here[0], target[1] - here[1]


@functools.lru_cache(maxsize=1)
def city(settings: Settings) -> City:
    """The map, which all the lanes of a process share."""
    return City(settings)


def _fires(rows: list[list[int]]) -> list[Fire]:
    return [Fire((x, y), intensity, crew) for x, y, intensity, crew in rows if x >= 0]
