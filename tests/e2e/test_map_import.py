"""`muster map`, on small inputs that the tests draw themselves."""

import importlib
import os
import subprocess
import sys

import numpy as np
import osmium
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from python_package import package
from scipy import ndimage

maps = importlib.import_module("muster.maps")

# The metres in a degree at 60 degrees north, from the tables for WGS 84.
EAST, NORTH = 55_800, 111_412
ROS = "image: room.pgm\nresolution: 0.05\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def degrees(x, y):
    """Of a place so many metres east and south of the corner."""
    return f"{60 - y / NORTH:.7f}", f"{10 + x / EAST:.7f}"


def square(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]


class Town:
    def __init__(self, size=None, sign=1):
        self.size, self.sign = size, sign
        self.nodes, self.ways, self.relations = {}, [], []

    def way(self, points, **tags):
        ids = [self.nodes.setdefault(at, self.sign * (len(self.nodes) + 1)) for at in points]
        number = self.sign * (len(self.ways) + 1)
        body = "".join(f'<nd ref="{node}"/>' for node in ids)
        body += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        self.ways.append(f'<way id="{number}">{body}</way>')
        return number

    def multipolygon(self, **roles):
        members = "".join(
            f'<member type="way" ref="{way}" role="{role}"/>'
            for role in roles
            for way in roles[role]
        )
        tags = '<tag k="type" v="multipolygon"/><tag k="building" v="yes"/>'
        self.relations.append(
            f'<relation id="{len(self.relations) + 1}">{members}{tags}</relation>'
        )

    def write(self, path, backward=False):
        nodes = [
            '<node id="{}" lat="{}" lon="{}"/>'.format(node, *degrees(*at))
            for at, node in self.nodes.items()
        ]
        items = [*nodes, *self.ways, *self.relations][:: -1 if backward else 1]
        if self.size:
            bounds = '<bounds maxlat="{}" minlon="{}" minlat="{}" maxlon="{}"/>'
            items.insert(0, bounds.format(*degrees(0, 0), *degrees(self.size, self.size)))
        path.write_text("\n".join(['<osm version="0.6">', *items, "</osm>"]))
        return path


def block(**options):
    """A block whose outline is two ways, around a courtyard with a shed."""
    town = Town(44, **options)
    outline = square(5, 5, 35)
    town.multipolygon(
        outer=[town.way(outline[:3]), town.way(outline[:1:-1])],
        inner=[town.way(square(10, 10, 25))],
    )
    town.way(square(20, 20, 5), building="shed")
    return town


BLOCK = [
    ".........",
    ".@@@@@@@.",
    ".@.....@.",
    ".@.....@.",
    ".@..@..@.",
    ".@.....@.",
    ".@.....@.",
    ".@@@@@@@.",
    ".........",
]


def rows(city):
    return city.moving_ai().decode().split()[7:]


def drawing():
    return np.array([[255 if letter == "." else 0 for letter in row] for row in BLOCK], np.uint8)


def test_an_extract_becomes_a_city_that_burns(muster, tmp_path):
    block().write(tmp_path / "town.osm")
    said = muster("map", "town.osm", "--out", "town.map", "--preview", "town.png").stdout
    assert (tmp_path / "town.map").read_text().split()[7:] == BLOCK
    assert "9 x 9 cells of 5 m" in said
    assert "42.9% of the road is cut off from the streets (24 of 56 cells)" in said
    preview = Image.open(tmp_path / "town.png")
    assert len(preview.getcolors()) == 3
    for text in (
        said,
        preview.info["Copyright"],
        (tmp_path / "town.map.attribution.txt").read_text(),
    ):
        assert "© OpenStreetMap contributors" in text
    words = ("fire", "policy=claims", "fire.map=town.map", "fire.count=3", "trials=2")
    assert muster.json("run", *words, "--mode", "in-process")["mean"] > 0


def test_the_packages_own_command_needs_no_python_on_the_path(tmp_path):
    Image.fromarray(drawing()).save(tmp_path / "plan.png")
    words = [sys.executable, "-m", "muster", "map", "plan.png", "--out", "plan.map", "--invert"]
    subprocess.run(words, cwd=tmp_path, env=os.environ | {"PATH": ""}, check=True)
    assert (tmp_path / "plan.map").read_text().split()[8] == "@.......@"


def test_the_credit_is_printed_in_any_locale(muster, tmp_path):
    block().write(tmp_path / "town.osm")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    said = muster("map", "town.osm", "--out", "town.map", env=ascii_only).stdout
    assert "OpenStreetMap contributors" in said


def test_a_python_without_the_extra_gets_advice(muster, tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
    bare.chmod(0o755)
    for python in bare, tmp_path / "none":
        env = os.environ | {"MUSTER_PYTHON": str(python)}
        assert "[maps]" in muster("map", "a.osm", "--out", "a.map", code=2, env=env).stderr


def test_nothing_is_overwritten_or_left_half_done(muster, tmp_path):
    source = block().write(tmp_path / "town.osm").read_text()
    assert "town.osm exists" in muster("map", "town.osm", "--out", "town.osm", code=2).stderr
    assert (tmp_path / "town.osm").read_text() == source
    failed = muster("map", "town.osm", "--out", "a.map", "--preview", "none/a.png", code=1)
    assert "cannot write none/a.png" in failed.stderr
    assert list(tmp_path.glob("a.*")) == []


def test_the_order_the_ids_and_the_format_do_not_matter(tmp_path):
    assert rows(maps.read(block().write(tmp_path / "overpass.osm", backward=True))) == BLOCK
    assert rows(maps.read(block(sign=-1).write(tmp_path / "EDITOR.OSM"))) == BLOCK
    source = osmium.FileProcessor(block().write(tmp_path / "town.osm"))
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf", header=source.header) as writer:
        for item in source:
            writer.add(item)
    assert rows(maps.read(tmp_path / "town.osm.pbf")) == BLOCK


def test_a_passage_opens_a_courtyard(tmp_path):
    town = block()
    town.way([(2, 22), (12, 22)], highway="footway", tunnel="building_passage")
    city = maps.read(town.write(tmp_path / "town.osm"))
    assert rows(city) == [*BLOCK[:4], "....@..@.", *BLOCK[5:]]
    assert city.cut_off == 0


@pytest.mark.parametrize("seed", range(8))
def test_streets_at_any_angle_connect_along_rows_and_columns(tmp_path, seed):
    town = Town(199)
    town.way(square(-10, -10, 220), building="yes")
    corners = np.random.default_rng(seed).uniform(0, 199, (6, 2)).tolist()
    town.way([(0, 0), (100, 100), *map(tuple, corners), (900, 300)], highway="residential")
    city = maps.read(town.write(tmp_path / "town.osm"))
    assert city.cut_off == 0
    assert all(city.road[int(y / 5), int(x / 5)] for x, y in corners)
    assert city.road.mean() < 0.2


def test_an_extract_without_bounds_is_cropped_to_its_buildings(tmp_path):
    town = Town()
    town.way(square(100, 100, 19), building="yes")
    town.way([(-5000, 90), (5000, 90)], highway="primary")
    city = maps.read(town.write(tmp_path / "town.osm"), 10)
    assert rows(city) == ["......", "......", "..@@..", "..@@..", "......", "......"]


def test_buildings_that_the_extract_cuts_are_left_out_and_counted(tmp_path):
    town = block()
    town.multipolygon(outer=[town.way([(0, 0), (44, 0), (44, 44)]), 999])
    town.way(square(1, 1, 42), building="yes")
    town.way(square(100, 0, 9), building="yes")
    del town.nodes[43, 43]
    city = maps.read(town.write(tmp_path / "town.osm"))
    assert rows(city) == BLOCK
    assert "2 of 5 buildings, whose outlines" in city.warnings[0]
    assert "1 of 5 buildings, which lie outside" in city.warnings[1]


def test_an_image_is_read_in_any_mode(tmp_path):
    plain = Image.fromarray(drawing())
    clear = Image.new("RGBA", plain.size)
    clear.putalpha(Image.fromarray(255 - drawing()))
    deep = Image.fromarray(drawing().astype(np.uint16) * 200 + 5000)
    images = {"a.pgm": plain, "b.png": clear, "c.png": deep, "d.pgm": deep}
    for name, image in (images | {f"{m}.PNG": plain.convert(m) for m in ("1", "P", "RGB")}).items():
        image.save(tmp_path / name)
        assert rows(maps.read(tmp_path / name)) == BLOCK, name


def test_pixels_merge_into_cells_and_the_credit_is_passed_on(tmp_path):
    notes = PngInfo()
    notes.add_text("Copyright", "The town's survey")
    Image.fromarray(drawing().repeat(3, 0).repeat(3, 1)).save(tmp_path / "a.png", pnginfo=notes)
    city = maps.read(tmp_path / "a.png", 0.3, pixel=0.1)
    assert (rows(city), city.attribution) == (BLOCK, "The town's survey")


@pytest.mark.parametrize("cell", [2, 3.7, 8])
def test_larger_cells_cut_no_road_off(tmp_path, cell):
    noise = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(120, 150)), 2)
    labels, _ = ndimage.label(noise > -0.01)
    Image.fromarray(labels == np.bincount(labels[labels > 0]).argmax()).save(tmp_path / "a.png")
    assert maps.read(tmp_path / "a.png", cell).cut_off == 0


@pytest.mark.parametrize("negate", [0, 1])
def test_a_ros_map_keeps_its_thin_walls_and_its_doors(tmp_path, negate):
    room = np.full((20, 28), 205, np.uint8)  # Unknown.
    room[4:16, 4:24] = 254
    room[4:16, 13] = 0
    room[14, 13] = 254
    (tmp_path / "maps").mkdir()
    Image.fromarray(255 - room if negate else room).save(tmp_path / "maps/room.pgm")
    (tmp_path / "maps/room.yaml").write_text(ROS.replace("negate: 0", f"negate: {negate}"))
    assert (maps.read(tmp_path / "maps/room.yaml").road == (room == 254)).all()
    coarse = maps.read(tmp_path / "maps/room.yaml", 0.2)
    assert rows(coarse) == ["@@@@@@@", "@..@..@", "@..@..@", "@.....@", "@@@@@@@"]


@pytest.mark.parametrize("name", ["a.osm", "a.osm.pbf", "a.png", "a.pgm", "a.yaml"])
def test_an_empty_or_truncated_file_is_named_as_such(tmp_path, name):
    with osmium.SimpleWriter(tmp_path / "a.osm.pbf") as writer:
        for item in osmium.FileProcessor(block().write(tmp_path / "a.osm")):
            writer.add(item)
    for image in "a.png", "a.pgm":
        Image.fromarray(drawing()).save(tmp_path / image)
    (tmp_path / "a.yaml").write_text(ROS)
    whole = (tmp_path / name).read_bytes()
    for content, cause in (b"", "is empty"), (whole[: len(whole) * 2 // 3], "cut short|missing"):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(package.InputError, match=f"{name}: .*({cause})"):
            maps.read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("town.osm", {"cell": 0.001}, "use --cell 0.02 or more"),
        ("town.osm", {"cell": 500}, "no cell is a building"),
        ("town.osm", {"cell": float("nan")}, "above 0"),
        ("town.osm", {"invert": True}, "only for a plain image"),
        ("roads.osm", {}, "holds no buildings"),
        ("room.yaml", {}, "cannot read .*room.pgm"),
        ("plan.png", {"cell": 0.5}, "less than a pixel"),
        ("notes.txt", {}, "other maps end in .osm"),
        ("none.osm", {}, "No such file"),
    ],
)
def test_bad_input_is_refused_by_its_cause(tmp_path, name, options, cause):
    block().write(tmp_path / "town.osm")
    roads = Town()
    roads.way(square(0, 0, 9), highway="service")
    roads.write(tmp_path / "roads.osm")
    (tmp_path / "room.yaml").write_text(ROS)
    (tmp_path / "notes.txt").write_text("A map")
    Image.fromarray(drawing()).save(tmp_path / "plan.png")
    with pytest.raises(package.InputError, match=cause):
        maps.read(tmp_path / name, **options)
