"""Names for the fire domain's numbers, and its map."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from muster._core import Settings
from muster.fire import _native
from muster.fire._native import City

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
    "fuel",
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
    return _native.view(observation, View, Fire)


def state(row: Row) -> State:
    """What a coordinator sees in one trial."""
    return _native.state(row, State, Fire, Fighter)


def fuel(row: Row) -> Row:
    """From a state with `fire.fuel`: what each fire has left, or -1 if its building is lost."""
    fires, fighters = int(row[0]), int(row[1])
    return row[2 + 4 * (fires + fighters) :][:fires]


def aim(here: Cell, target: Cell) -> Cell:
    """The action that fights the fire in `target`, or goes to that street."""
    return target[0] - here[0], target[1] - here[1]


@functools.lru_cache(maxsize=1)
def city(settings: Settings) -> City:
    """The map, which all the lanes of a process share."""
    return City(settings)
