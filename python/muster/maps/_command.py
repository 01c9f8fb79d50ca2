"""What `muster map` runs once it has parsed its options."""

import os
import sys
from pathlib import Path

from muster._core import InputError
from muster.maps import City, read


def _write_new(files: dict[Path, bytes]) -> None:
    """Leaves all of the files, or none."""
    made = []
    try:
        for path, content in files.items():
            with path.open("xb") as file:
                made.append(path)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
    except OSError as error:
        for done in made:
            done.unlink()
        raise OSError(f"cannot write {path}: {error.strerror}") from None


def _describe(city: City, out: Path) -> str:
    height, width = city.road.shape
    return (
        f"Wrote {out}: {width:,} x {height:,} cells of {city.cell:g} m, "
        f"{1 - city.road.mean():.1%} of them building.\n"
        f"{city.cut_off:.1%} of the road is cut off from the streets "
        f"({city.road.sum() - city.streets.sum():,} of {city.road.sum():,} cells)."
    )


def _convert(options: dict[str, str]) -> None:
    out = Path(options["--out"])
    credit = Path(f"{out}.attribution.txt")
    preview = [Path(options["--preview"])] if "--preview" in options else []
    for path in [out, credit, *preview]:
        if os.path.lexists(path):
            raise InputError(f"{path} exists; remove it, or choose another name")
    if len({path.resolve() for path in [out, credit, *preview]}) < 2 + len(preview):
        raise InputError("--preview needs a name of its own")
    cell, pixel = (
        float(options[name]) if name in options else None for name in ("--cell", "--pixel")
    )
    city = read(options["input"], cell, pixel=pixel, invert="--invert" in options)

    files = {out: city.moving_ai()} | {path: city.preview() for path in preview}
    if city.attribution:
        files[credit] = f"{city.attribution}\n".encode()
    _write_new(files)
    for warning in city.warnings:
        print(f"[muster] warning: {warning}", file=sys.stderr)
    print(_describe(city, out))
    if city.attribution:
        print(f"{city.attribution}\nKeep {credit} with the map.")


def main(words: list[str]) -> int:
    """The words are the name and the value of each option in turn."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        _convert(dict(zip(words[::2], words[1::2], strict=True)))
    except (InputError, OSError) as error:
        print(f"[muster] error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0
