from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from muster._format import Format

VERSION: str
RESULTS_FORMAT: int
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

class Spaces:
    """A domain's, as model/spaces.h describes them."""

    @staticmethod
    def of(settings: Settings, /) -> Spaces: ...
    observation_size: int
    state_size: int
    action_low: float
    action_high: float
    has_goal: bool
    def choices(self, observation_size: int, /) -> int:
        """0 if the domain has no discrete actions."""

class Scenario:
    """One in which the caller plays the agents of `policy`."""

    def __init__(self, name: str, keys: dict[str, Any], /) -> None: ...
    def settings(self, seed: int = ..., /) -> Settings: ...
    def has_seed(self) -> bool: ...
    def is_external(self) -> bool: ...
    def action_size(self) -> int: ...
    def agent_names(self) -> list[str]: ...
    def first_state_size(self) -> int: ...
    def idle_keywords(self, uses_radio: bool, /) -> list[str]: ...

_Arrays = dict[str, NDArray[Any]]
_View = tuple[_Arrays, NDArray[np.float32], _Arrays]

class Episodes:
    def __init__(
        self, scenario: Scenario, format: Format, hearing: bool, lanes: int, threads: int, /
    ) -> None: ...
    def running_lanes(self) -> int: ...
    def start(self, episodes: Sequence[tuple[int, int, int]], /) -> _View:
        """Each episode is a lane, a seed and a trial."""

    def step(
        self,
        actions: NDArray[np.float32],
        messages: NDArray[np.float32] | None,
        sends: NDArray[np.bool_] | None,
        addressees: NDArray[np.int64] | None,
    ) -> tuple[_View, dict[int, dict[str, Any]]]: ...
    def show(self) -> _View: ...
    def state(self, lane: int, /) -> NDArray[np.float32]: ...
    def positions(self, lane: int, /) -> list[tuple[float, float]]: ...

def main(arguments: Sequence[bytes], native: str, /) -> int: ...
def to_toml(value: object, key: str) -> str: ...
def split_key(key: str, /) -> list[str]: ...
def join_key(parts: Sequence[str], /) -> str: ...
