from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from muster.fire import Fighter, Fire, State, View

VERSION: str
MOST_LANES: int
MOST_MESSAGE_BYTES: int

class InputError(ValueError):
    """A scenario or an argument makes no sense."""

class PolicyError(RuntimeError):
    """An action breaks the rules."""

class Settings:
    """Scenario keys by dotted name, as in `settings["radio.range"]`."""

    def keys(self) -> list[str]: ...
    def get(self, key: str, default: Any = None) -> Any: ...
    def __iter__(self) -> Iterator[str]: ...
    def __contains__(self, key: str, /) -> bool: ...
    def __getitem__(self, key: str, /) -> Any: ...
    def file(self, key: str, /) -> bytes:
        """The content of the file that the key names."""

class Episodes:
    def __init__(
        self, scenario: str, keys: dict[str, Any], lanes: int, threads: int, /
    ) -> None: ...
    def sibling(self, seed: int, lanes: int, threads: int, /) -> Episodes:
        """Of the scenario as it was read, with another seed."""

    def settings(self) -> Settings: ...
    def action_size(self) -> int: ...
    def agent_name(self, slot: int, /) -> str: ...
    def set_format(self, observation_size: int, message_size: int, inbox_size: int, /) -> None: ...
    def start(self, lanes: Sequence[int], trials: Sequence[int], /) -> dict[str, NDArray[Any]]: ...
    def step(
        self,
        actions: NDArray[np.float32],
        messages: NDArray[np.float32] | None,
        sends: NDArray[np.bool_] | None,
    ) -> tuple[dict[str, NDArray[Any]], NDArray[np.float32], dict[int, dict[str, Any]]]: ...
    def state(self, lane: int, /) -> NDArray[np.float32]: ...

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

    def walk(self, start: tuple[int, int], end: tuple[int, int], /) -> tuple[int, int]:
        """The action that follows a shortest way to a street, or to a fire and then fights it."""

def fire_view(row: NDArray[np.float32], view: type[View], fire: type[Fire], /) -> View: ...
def fire_state(
    row: NDArray[np.float32], state: type[State], fire: type[Fire], fighter: type[Fighter], /
) -> State: ...
def main(arguments: Sequence[bytes], own_words: Sequence[str], native: str, /) -> int: ...
def to_toml(value: object, /) -> str: ...
