"""A grid of roads and buildings, and the files that show it."""

import io
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from scipy import ndimage

from muster._core import InputError

Mask = NDArray[np.bool_]

MAX_SIDE = 4096  # The longest that `fire.map` takes.
_PREVIEW_SIDE = 1024
_BUILDING, _CUT_OFF, _STREET = (74, 85, 104), (230, 159, 0), (246, 243, 236)


def grid_shape(height: float, width: float, cell: float) -> tuple[int, int]:
    """The rows and columns that cover so many metres."""
    if max(height, width) / cell > MAX_SIDE + 1e-6:
        enough = math.ceil(100 * max(height, width) / MAX_SIDE) / 100
        raise InputError(
            f"its {width:,.0f} x {height:,.0f} m need more than {MAX_SIDE:,} cells of {cell:g} m a "
            f"side; use --cell {enough:g} or more, or a smaller area"
        )
    # Rounding must not add a row to a side that is a whole number of cells.
    return max(math.ceil(height / cell - 1e-6), 1), max(math.ceil(width / cell - 1e-6), 1)


def road_networks(road: Mask) -> tuple[NDArray[np.int32], int]:
    """Numbers the parts that connect along rows and columns from 1, and names the largest."""
    labels, _ = ndimage.label(road)
    return labels, 1 + int(np.bincount(labels.ravel(), minlength=2)[1:].argmax())


@dataclass(frozen=True, eq=False)
class City:
    road: Mask  # By row, from the north. All else is building.
    cell: float  # In metres.
    attribution: str = ""
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.road.all() or not self.road.any():
            missing = "building" if self.road.all() else "road"
            raise InputError(f"with cells of {self.cell:g} m, no cell is a {missing}")

    @cached_property
    def streets(self) -> Mask:
        """The largest network of road, on which fighters move."""
        labels, largest = road_networks(self.road)
        return np.equal(labels, largest)

    @property
    def cut_off(self) -> float:
        """The share of the road that does not connect to the streets."""
        return 1 - int(self.streets.sum()) / int(self.road.sum())

    def moving_ai(self) -> bytes:
        """The file for `fire.map`."""
        height, width = self.road.shape
        letters = np.where(self.road, b".", b"@")
        rows = b"".join(row.tobytes() + b"\n" for row in letters)
        return f"type octile\nheight {height}\nwidth {width}\nmap\n".encode() + rows

    def preview(self) -> bytes:
        """A PNG with dark buildings, light streets, and the road that is cut off in orange."""
        image = Image.fromarray(self.road.astype(np.uint8) + self.streets)
        image.putpalette([*_BUILDING, *_CUT_OFF, *_STREET])
        zoom = max(_PREVIEW_SIDE // max(image.size), 1)
        image = image.resize((zoom * image.width, zoom * image.height), Image.Resampling.NEAREST)
        notes = PngInfo()
        if self.attribution:
            notes.add_text("Copyright", self.attribution)
        file = io.BytesIO()
        image.save(file, "PNG", pnginfo=notes)
        return file.getvalue()
