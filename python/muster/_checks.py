"""Turns what a user passes into what the C++ side takes, or says what is wrong with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from muster._core import InputError, PolicyError


def whole_number(name: str, value: object, low: int, high: int = 2**31) -> int:
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise InputError(f"{name} = {value!r}: must be a whole number from {low} to {high}")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, int | np.bool_) or value not in (False, True):
        raise InputError(f"{name} = {value!r}: must be True or False")
    return bool(value)


def as_bytes(data: Any, what: str) -> bytes:
    try:
        return bytes(memoryview(data))
    except TypeError:
        raise TypeError(f"{what} must be bytes or an array, not {type(data).__name__}") from None


def shaped(what: str, value: object, shape: tuple[int, ...], kind: type = np.float32) -> Any:
    if value is None:
        raise PolicyError(f"the {what} are None, but need the shape {shape}")
    try:
        array: NDArray[Any] = np.asarray(value, kind, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise PolicyError(f"the {what} are not numbers of the shape {shape}: {error}") from None
    if array.shape != shape:
        raise PolicyError(f"the {what} have the shape {array.shape}, but need {shape}")
    return array


def whole_numbers(what: str, values: NDArray[np.float32], low: int, high: int) -> None:
    legal = (values >= low) & (values <= high) & (values == np.floor(values))
    if not legal.all():
        place = np.argwhere(~legal)[0].tolist()
        raise PolicyError(
            f"the {what} at {place} is {values[tuple(place)]:.10g}, "
            f"but must be a whole number from {low} to {high}"
        )
