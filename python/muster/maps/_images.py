"""Plain images and ROS occupancy maps."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from muster._core import InputError
from muster.maps._city import City, Mask
from muster.maps._coarsen import coarsen


@dataclass
class _Picture:
    light: NDArray[np.float32]  # From 0 to 255.
    opaque: Mask
    attribution: str


def _open(path: Path) -> _Picture:
    with path.open("rb") as file:
        try:
            image = ImageOps.exif_transpose(Image.open(file, formats=["PNG", "PPM", "BMP", "JPEG"]))
        except UnidentifiedImageError:
            raise InputError(
                f"{path.name} is no PNG, PGM, BMP or JPEG image; other maps end in .osm, .osm.pbf "
                "or .yaml"
            ) from None
        except Image.DecompressionBombError as error:
            raise InputError(f"the image is too large: {error}") from None
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError(f"the image is cut short or damaged: {error}") from None
    notes = [str(image.info[name]) for name in ("Copyright", "Author") if name in image.info]
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, and not scale them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    pixels = np.asarray(image.convert("RGBA"))
    light = pixels[..., :3].mean(axis=2, dtype=np.float32)
    return _Picture(light, pixels[..., 3] >= 128, "; ".join(notes))


def read_image(path: Path, cell: float | None, pixel: float | None, invert: bool) -> City:
    picture = _open(path)
    built = picture.opaque & ((picture.light < 127.5) != invert)
    pixel = pixel or 1.0
    cell = cell or pixel
    return City(coarsen(~built, None, pixel, cell), cell, picture.attribution)


def _number(fields: dict[str, object], name: str, high: float) -> float:
    text = str(fields.get(name, ""))
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= high:
        found = f"not {text!r}" if text else "and is missing"
        raise InputError(f"`{name}` must be a number from 0 to {high:g}, {found}")
    return number


def _choice(fields: dict[str, object], name: str, choices: list[str]) -> str:
    """The first is the default."""
    text = str(fields.get(name, choices[0])).lower()
    if text not in choices:
        raise InputError(f"`{name}` must be one of {', '.join(choices)}, not {text!r}")
    return text


def _read_fields(path: Path) -> dict[str, object]:
    try:
        # This loader leaves every value as text, and builds no other objects.
        fields = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        problem = str(error).replace('in "<byte string>", ', "")
        raise InputError(f"it is cut short or no YAML: {problem}") from None
    if not isinstance(fields, dict) or not fields.get("image"):
        raise InputError("it is no ROS map, which names its `image`")
    return fields


def read_ros_map(path: Path, cell: float | None) -> City:
    """Reads the pixels as ROS's map server does. Only what is free becomes road."""
    fields = _read_fields(path)
    pixel = _number(fields, "resolution", 1000)
    if pixel == 0:
        raise InputError("`resolution` must be above 0")
    free_below = _number(fields, "free_thresh", 1)
    occupied_above = _number(fields, "occupied_thresh", 1)
    negate = _choice(fields, "negate", ["0", "1", "false", "true"]) in ("1", "true")
    raw = _choice(fields, "mode", ["trinary", "scale", "raw"]) == "raw"

    picture = _open(path.parent / str(fields["image"]))
    if raw:
        occupancy, known = picture.light / 100, picture.opaque & (picture.light <= 100)
    else:
        occupancy, known = (picture.light if negate else 255 - picture.light) / 255, picture.opaque
    walls = known & (occupancy > occupied_above)
    free = known & (occupancy < free_below) & ~walls
    cell = cell or pixel
    return City(coarsen(free, walls, pixel, cell), cell, picture.attribution)
