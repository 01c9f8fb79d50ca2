import numpy as np
from numpy.typing import NDArray

from muster._core import Settings
from muster.fire import Fighter, Fire, State, View

class City:
    """The fire domain's map. A cell is (x, y), from the top left corner."""

    def __init__(self, settings: Settings, /) -> None: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def roads(self) -> NDArray[np.bool_]:
        """Whether each cell is a road, as [y, x]."""

    def streets(self) -> list[tuple[int, int]]:
        """The roads that fighters can reach."""

    def is_street(self, cell: tuple[int, int], /) -> bool: ...
    def in_sight(self, start: tuple[int, int], end: tuple[int, int], /) -> bool: ...
    def stand(self, building: tuple[int, int], /) -> tuple[int, int]:
        """Where a fire in this building is fought from."""

    def distance(self, start: tuple[int, int], end: tuple[int, int], /) -> int:
        """Cells along the streets. A building counts as its stand."""

    def walk(
        self, start: tuple[int, int], end: tuple[int, int], speed: int | None = None
    ) -> tuple[int, int]:
        """The action that follows a shortest way to a street, or to a fire and then fights it.

        A scout gives its own speed.
        """

def view(row: NDArray[np.float32], view: type[View], fire: type[Fire], /) -> View: ...
def state(
    row: NDArray[np.float32], state: type[State], fire: type[Fire], fighter: type[Fighter], /
) -> State: ...
