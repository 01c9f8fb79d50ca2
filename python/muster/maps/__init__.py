"""Makes a city for the fire domain from an OpenStreetMap extract, a ROS map or an image.

It needs the extra `muster[maps]`. `muster map` is its command.
"""

import math
import os
from pathlib import Path

from muster._core import InputError
from muster.maps._city import City
from muster.maps._images import read_image, read_ros_map
from muster.maps._osm import FORMATS, read_extract

__all__ = ["City", "read"]


def read(
    path: str | os.PathLike[str],
    cell: float | None = None,
    *,
    pixel: float | None = None,
    invert: bool = False,
) -> City:
    """`cell` is a cell's side in metres. `pixel` and `invert` are for a plain image: a pixel's side
    in metres, and whether its light parts are the buildings. Raises InputError."""
    file = Path(path)
    suffix = file.suffix.lower()
    is_ros_map = suffix in (".yaml", ".yml")
    try:
        if any(side is not None and not 0 < side < math.inf for side in (cell, pixel)):
            raise InputError("the side of a cell or a pixel must be a number above 0")
        if (suffix in FORMATS or is_ros_map) and (pixel or invert):
            raise InputError("--pixel and --invert are only for a plain image")
        if file.stat().st_size == 0:
            raise InputError("the file is empty")
        if suffix in FORMATS:
            return read_extract(file, cell)
        return read_ros_map(file, cell) if is_ros_map else read_image(file, cell, pixel, invert)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {error.filename or file}: {error.strerror}") from None
