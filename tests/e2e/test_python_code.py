"""A result says which Python code made it, and keeps that code."""

# ruff: noqa: F811
import importlib.metadata
import os
import re
import shutil
import subprocess
import sysconfig

import pytest
from conftest import BUILD, Program
from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import ROVER

ONE = (*ROVER, "agents=1")
DRIVER = "\nclass Driver(muster.Policy):\n def act(self, observation):\n  {}\n"
BOTH = "policy=one/driver.py:Driver,two/driver.py:Driver"


@pytest.fixture
def two_drivers(write):
    for name, forward in [("one", 1), ("two", 0.3)]:
        write(DRIVER.format("import gait; return gait.FORWARD, 0"), f"{name}/driver.py")
        write(f"FORWARD = {forward}", f"{name}/gait.py")


def digests(summary):
    return [cell["digest"] for cell in summary["cells"]]


def test_a_set_has_one_order_in_every_mode(muster, write, in_process, monkeypatch):
    write(DRIVER.format("return [(ord(c) - 97) / 26 for c in set('abcdefghijklmnop')][:2]"))
    found = set()
    for seed in ("random", "7"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        found.add(muster.json("run", *ONE, "policy=mine.py:Driver")["digest"])
        found.add(in_process(*ONE, "policy=mine.py:Driver"))
    assert len(found) == 1


def test_the_cells_of_a_sweep_share_no_module(muster, folder, two_drivers):
    expected = digests(muster.json("sweep", *ONE, BOTH))
    python = Program(BUILD / "muster-python", folder)
    words = ("-Pm", "muster", "sweep", *ONE, BOTH, "--mode", "in-process", "--threads", 2)
    assert digests(python.json(*words)) == expected and len(set(expected)) == 2


def test_a_sweep_keeps_its_code_and_refuses_a_change(muster, write, folder, two_drivers):
    first = muster.json("sweep", *ONE, BOTH, "--out", "out")
    assert sum(name.endswith("gait.py") for name in first["files"]) == 2
    write("FORWARD = 0.5", "one/gait.py")
    muster("sweep", *ONE, BOTH, "--out", "out", "--resume", code=2)
    shutil.rmtree(folder / "one")
    again = muster.json("sweep", "out/scenario.toml")
    assert digests(again) == digests(first)
    assert [cell["keys"] for cell in again["cells"]] == [cell["keys"] for cell in first["cells"]]


def test_an_edit_during_a_sweep_changes_nothing(muster, write):
    write("FORWARD = 1", "gait.py")
    spoil = "[open(name, 'a').write('\\n1 / 0') for name in ('gait.py', 'mine.py', 'w.txt')]"
    write(
        DRIVER.format(
            f"{spoil}; import gait; return gait.FORWARD, len(self.settings.file('code.w'))"
        )
    )
    write("", "w.txt")
    words = ("policy=mine.py:Driver", "code.w=w.txt", "params.x=1,2,3", "--threads", 1)
    assert len(set(digests(muster.json("sweep", *ONE, *words)))) == 1


@pytest.mark.parametrize(
    ("place", "header"),
    [
        ("code/gait.py", "import gait"),
        ("code/legs/gait.py", "from legs import gait"),
        ("code/legs/__init__.py", "import legs as gait"),
        ("path/gait.py", "import gait"),
        ("lib/gait.py", "import sys\nLIB = __file__ + '/../../lib'\nimport os\n"
         "sys.path.insert(0, os.path.normpath(LIB))\nimport gait"),
        ("code/gait.py", "import importlib\ngait = importlib.import_module('GAIT'.lower())"),
        ("code/legs/a.py", "import importlib\ngait = importlib.import_module(f'legs.{chr(97)}')"),
    ],
)  # fmt: skip
def test_a_run_hashes_and_keeps_what_it_imports(muster, write, folder, monkeypatch, place, header):
    monkeypatch.setenv("PYTHONPATH", str(folder / "path"))
    write(header + DRIVER.format("return gait.FORWARD, 0"), "code/driver.py")
    write("FORWARD = 1", place)
    words = ("run", *ONE, "policy=code/driver.py:Driver", "--out", "out")
    digest = muster.json(*words)["digest"]
    write("FORWARD = 0", place)
    muster(*words, "--resume", code=2)
    assert muster.json("run", "out/scenario.toml", "--out", "again")["digest"] == digest
    assert os.listdir(folder / "again/files") == os.listdir(folder / "out/files")


def test_installed_packages_are_named_with_their_versions(muster, write):
    write("def unused(): import dateutil" + DRIVER.format("pass"))
    summary = muster.json("run", *ONE, "policy=mine.py:Driver")
    for name in ("numpy", "python-dateutil"):
        assert summary["packages"][name] == importlib.metadata.version(name)
    assert len(summary["files"]) == 1 and "pandas" not in summary["packages"]


def test_an_edit_of_another_file_does_not_count(muster, write, two_drivers):
    words = ("run", *ONE, "policy=one/driver.py:Driver", "--out", "out")
    muster(*words)
    write("", "one/plots.py")
    muster(*words, "--resume")
    other = muster.json("run", *ONE, "policy=two/driver.py:Driver")["digest"]
    assert muster.json("run", "out/scenario.toml", "policy=two/driver.py:Driver")["digest"] == other


def test_a_file_in_a_package_runs_from_its_copy(muster, write, folder):
    write("", "team/__init__.py")
    write("FORWARD = 1", "team/gait.py")
    write("from . import gait" + DRIVER.format("return gait.FORWARD, 0"), "team/driver.py")
    digest = muster.json("run", *ONE, "policy=team/driver.py:Driver", "--out", "out")["digest"]
    shutil.rmtree(folder / "team")
    assert muster.json("run", "out/scenario.toml")["digest"] == digest


def test_a_mistake_in_a_module_shows_only_the_users_frames(muster, write):
    write("def walk(:", "gait.py")
    write("import gait")
    said = muster("run", *ONE, "policy=mine.py:Driver", code=2).stderr
    assert re.findall(r'File ".*/(.+)"', said) == ["mine.py", "gait.py"]


def test_a_pickle_finds_the_class_of_its_own_cell(write, folder):
    for name, forward in [("one", 1), ("two", 0.3)]:
        body = "return pickle.loads(b'cgait\\nGait\\n.').forward, 0"
        write("import pickle, gait" + DRIVER.format(body), f"{name}/driver.py")
        write(f"class Gait: forward = {forward}", f"{name}/gait.py")
    words = ("-Pm", "muster", "sweep", *ONE, BOTH, "--mode", "in-process")
    assert len(set(digests(Program(BUILD / "muster-python", folder).json(*words)))) == 2


def test_a_compiled_module_travels_too(muster, write, folder):
    source = """#include <Python.h>
        static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
        PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&definition); }"""
    include = "-I" + sysconfig.get_path("include")
    subprocess.run(
        ["cc", "-shared", "-fPIC", include, "-xc", "-", "-o", "fast.so"], input=source.encode()
    ).check_returncode()
    remove = "import os\nif 'MUSTER_NAME' in os.environ: os.remove('fast.so')\n"
    write(remove + "import fast" + DRIVER.format("pass"))
    muster("run", *ONE, "policy=mine.py:Driver", "--out", "out")
    assert len(list(folder.glob("out/files/*/fast.so"))) == 1


def test_a_module_that_no_statement_names_is_refused(muster, write):
    write("FORWARD = 1", "gait.py")
    write("exec('import gait')" + DRIVER.format("pass"))
    assert "add `import gait`" in muster("run", *ONE, "policy=mine.py:Driver", code=2).stderr


def test_another_host_gets_the_modules_from_the_world(muster, folder, two_drivers, in_process):
    words = (*ONE, "policy=one/driver.py:Driver")
    expected = in_process(*words)
    muster("keys", "keys")
    bare = {**os.environ, "MUSTER_PYTHON": "/usr/bin/python3", "PYTHONPATH": ""}
    world = muster.start(
        "world", *words, "--bind", "tcp://127.0.0.1:*", "--keys", "keys", "--json", env=bare
    )
    endpoint = re.search(r"tcp://\S+", world.expect("listening"))[0]
    shutil.rmtree(folder / "one")
    muster.start("agent", "--connect", endpoint, "--keys", "keys")
    assert world.finish()["digest"] == expected
