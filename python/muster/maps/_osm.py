"""OpenStreetMap extracts. Buildings are buildings, and all open ground is road."""

import math
from array import array
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
import osmium
from osmium.osm import NODE, RELATION, WAY, Node, Relation, TagList, Way

from muster._core import InputError
from muster.maps._city import City, grid_shape
from muster.maps._raster import Floats, Integers, fill, trace

FORMATS = {".osm": "osm", ".xml": "osm", ".pbf": "pbf", ".gz": "osm.gz", ".bz2": "osm.bz2"}
ATTRIBUTION = (
    "Map data © OpenStreetMap contributors, under the Open Database License: "
    "https://www.openstreetmap.org/copyright"
)

_USUAL_CELL = 5.0
_MARGIN = 2  # Cells around a cropped extract, so that its outer buildings can be reached.
_NO_STREETS = {"abandoned", "construction", "corridor", "elevator", "no", "proposed", "razed"}

NodeIds = list[int]


@dataclass
class _Extract:
    buildings: list[list[NodeIds]] = field(default_factory=list)  # The ways of each one's outline.
    streets: list[NodeIds] = field(default_factory=list)
    ids: "array[int]" = field(default_factory=lambda: array("q"))
    places: "array[float]" = field(default_factory=lambda: array("d"))  # Longitude, latitude.

    def add_node(self, node: int, location: osmium.osm.Location) -> None:
        if location.valid():
            self.ids.append(node)
            self.places.extend((location.lon, location.lat))

    def edges(self, paths: list[NodeIds]) -> tuple[Floats, Integers]:
        """Each edge in degrees, with NaN for a node that is missing, and the number of its path."""
        ids = np.array(self.ids, np.int64)
        order = ids.argsort()
        nodes = np.fromiter(chain.from_iterable(paths), np.int64)
        found = order[ids.searchsorted(nodes, sorter=order).clip(max=len(ids) - 1)]
        points = np.array(self.places).reshape(-1, 2)[found]
        points[ids[found] != nodes] = np.nan
        path = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        joined = path[:-1] == path[1:]
        return np.hstack([points[:-1], points[1:]])[joined], path[1:][joined]


def _is_building(tags: TagList) -> bool:
    return tags.get("building", "no") != "no" and tags.get("location") != "underground"


def _is_street(tags: TagList) -> bool:
    # A sidewalk, or the rim of a square, connects nothing new and would only eat into the houses.
    return (
        tags.get("highway", "no") not in _NO_STREETS
        and tags.get("footway") != "sidewalk"
        and tags.get("area") != "yes"
        and tags.get("indoor", "no") == "no"
    )


def _load(file: osmium.io.File) -> _Extract:
    """Joins ways and nodes itself: osmium's own assembler needs them sorted, with ids above 0, and
    neither the Overpass API nor an editor writes them so."""
    relations = [
        {member.ref: member.role for member in relation.members if member.type == "w"}
        for relation in osmium.FileProcessor(file, RELATION)
        if isinstance(relation, Relation)
        and relation.tags.get("type") == "multipolygon"
        and _is_building(relation.tags)
    ]
    members: dict[int, NodeIds] = {way: [] for relation in relations for way in relation}
    outers = {way for relation in relations for way, role in relation.items() if role != "inner"}
    extract = _Extract()
    for item in osmium.FileProcessor(file, NODE | WAY):
        if isinstance(item, Node):
            extract.add_node(item.id, item.location)
        elif isinstance(item, Way) and item.visible and len(item.nodes) > 1:
            path = [node.ref for node in item.nodes]
            if item.nodes[0].location.valid():  # The Overpass API's `out geom`.
                for node in item.nodes:
                    extract.add_node(node.ref, node.location)
            if item.id in members:
                members[item.id] = path
            if item.id not in outers and _is_building(item.tags):
                extract.buildings.append([path])
            elif _is_street(item.tags):
                extract.streets.append(path)
    extract.buildings += [[members[way] for way in relation] for relation in relations]
    return extract


def _is_closed(paths: list[NodeIds]) -> bool:
    ends = Counter(node for path in paths for node in path[:1] + path[-1:])
    return all(paths) and all(count % 2 == 0 for count in ends.values())


def _outlines(extract: _Extract) -> tuple[Floats, Integers]:
    """The edges of the buildings that the extract holds whole, and the building of each."""
    closed = list(filter(_is_closed, extract.buildings))
    edges, path = extract.edges(list(chain.from_iterable(closed)))
    owners = np.repeat(np.arange(len(closed)), [len(paths) for paths in closed])[path]
    whole = ~np.isin(owners, owners[np.isnan(edges).any(axis=1)])
    return edges[whole], owners[whole]


class _Window:
    """The part of the earth that the grid covers, as a plane with north at the top."""

    def __init__(self, points: Floats, cell: float, margin: int) -> None:
        (west, south), (east, north) = points.min(axis=0), points.max(axis=0)
        # The lengths of a degree on the WGS 84 ellipsoid.
        latitude = math.radians(south + north) / 2
        bulge = 1 - 0.00669438 * math.sin(latitude) ** 2
        along = math.radians(6_378_137) * math.cos(latitude) / bulge**0.5
        across = math.radians(6_335_439) / bulge**1.5
        rim = 2 * margin * cell
        self.shape = grid_shape((north - south) * across + rim, (east - west) * along + rim, cell)
        self._corner = np.array([west, north] * 2)
        self._scale = np.array([along, -across] * 2) / cell
        self._margin = margin

    def in_cells(self, edges: Floats) -> Floats:
        return np.asarray((edges - self._corner) * self._scale + self._margin)


def _stated_window(file: osmium.io.File, cell: float) -> _Window | None:
    with osmium.io.Reader(file, osmium.osm.NOTHING) as reader:
        box = reader.header().box()
    if not box.valid():
        return None
    corners = [[corner.lon, corner.lat] for corner in (box.bottom_left, box.top_right)]
    return _Window(np.array(corners), cell, 0)


def read_extract(path: Path, cell: float | None) -> City:
    cell = cell or _USUAL_CELL
    # Osmium would fetch a name that starts like a URL.
    file = osmium.io.File(str(path.absolute()), FORMATS[path.suffix.lower()])
    try:
        window = _stated_window(file, cell)
        extract = _load(file)
    except InputError:
        raise
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(f"it is cut short, damaged or no OpenStreetMap data: {error}") from None
    if not extract.ids or not extract.buildings:
        raise InputError(f"it holds no {'buildings' if extract.ids else 'nodes'}")
    outlines, owners = _outlines(extract)
    if len(outlines) == 0:
        raise InputError("every building in it lacks part of its outline")

    window = window or _Window(outlines.reshape(-1, 2), cell, _MARGIN)
    streets, _ = extract.edges(extract.streets)
    streets = streets[~np.isnan(streets).any(axis=1)]
    outlines = window.in_cells(outlines)
    road = ~fill(outlines, owners, window.shape) | trace(window.in_cells(streets), window.shape)

    total, whole = len(extract.buildings), len(np.unique(owners))
    inside = ((outlines[:, :2] >= 0) & (outlines[:, :2] <= window.shape[::-1])).all(axis=1)
    losses = {
        "whose outlines are not whole in the file": total - whole,
        "which lie outside the file's bounds": whole - len(np.unique(owners[inside])),
    }
    warnings = [f"left out {n:,} of {total:,} buildings, {why}" for why, n in losses.items() if n]
    return City(road, cell, ATTRIBUTION, tuple(warnings))
