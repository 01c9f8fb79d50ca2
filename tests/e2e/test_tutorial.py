"""Runs the docs' and the examples' commands and snippets as they are written."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, ROOT

PATH = os.pathsep.join([str(BUILD), str(Path(sys.executable).parent), os.environ["PATH"]])


def execute(folder, *words):
    environment = {**os.environ, "PATH": PATH, "PYTHONPATH": str(BUILD / "python")}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{words}\n{done.stderr}"
    return done.stdout


def follow(page, folder):
    """Saves each block that starts with a file name and runs the others. Returns the output."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    runners = {"sh": ("bash", "-ec"), "python": (sys.executable, "-c")}
    output = ""
    for language, text in blocks:
        if name := re.match(r"# (\w+\.\w+)\n", text):
            (folder / name[1]).write_text(text)
        else:
            output += execute(folder, *runners[language], text)
    return output


def test_the_tutorial(tmp_path):
    output = follow("tutorial.md", tmp_path)
    compared, outage, lossy = (
        json.loads((tmp_path / name / "summary.json").read_text())
        for name in ("compared", "outage", "lossy")
    )
    rookie, claims = compared["cells"]
    low, high = compared["differences"][0]["ci95"]
    assert claims["mean"] < rookie["mean"] and low * high > 0 and rookie["unfinished"] == 0
    assert float(re.search(r"much damage: \[([-\d.]+)", output)[1]) > 0, "talking helps now"
    assert outage["messages"]["delivered"] > 0 and output.count(outage["digest"]) >= 2
    assert (tmp_path / "compared/report.html").exists()
    assert (tmp_path / "outage/replay.html").exists()
    assert lossy["differences"][0]["ci95"][1] < 0

    # Its grid world is the example's, which test_pettingzoo.py compares with a plain loop.
    words = ("run", ROOT / "examples/pettingzoo/grid.toml", "trials=40", "--mode", "in-process")
    example = json.loads(execute(tmp_path, sys.executable, "-m", "muster", *words, "--json"))
    assert example["digest"] == lossy["cells"][0]["digest"]


def test_the_tutorial_needs_no_more_than_the_package_brings():
    imported = re.findall(r"^(?:import|from) (\w+)", (ROOT / "docs/tutorial.md").read_text(), re.M)
    installed = (ROOT / "scripts/packages/python.pip").read_text().split()
    assert set(imported) - set(installed) == {"muster"}


def test_the_python_page(tmp_path):
    assert follow("python.md", tmp_path).count("damage") >= 4


def test_the_environments_page(tmp_path):
    assert follow("environments.md", tmp_path).count("\n") == 3


def test_the_lookout_needs_its_radio(tmp_path):
    """With weights that say where the fire is and go there, since training needs PyTorch."""
    folder = shutil.copytree(ROOT / "examples/lookout", tmp_path / "lookout")
    np.savez(folder / "weights.npz", np.full(4, -9.0), np.eye(6)[[3, 4, 0, 1]], np.zeros(4))
    (command,) = re.findall(r"^muster .*", (folder / "talker.py").read_text(), re.M)
    heard, unheard = json.loads(execute(folder, *command.split(), "trials=60", "--json"))["cells"]
    assert heard["ci95"][1] <= 3 and unheard["ci95"][0] > 5


@pytest.mark.parametrize("options", [(), ("--bind", "tcp://127.0.0.1:*")])
def test_an_agent_with_pyzmq_alone(tmp_path, options):
    folder = shutil.copytree(ROOT / "examples/zeromq", tmp_path / "examples/zeromq")
    (tmp_path / "proto").symlink_to(ROOT / "proto")
    generate, run = re.findall(r"^(?:protoc|muster) .*", (folder / "agent.py").read_text(), re.M)
    execute(folder, *generate.split())

    def score(*more):
        words = (*run.split(), "trials=4", "agents=2", "rover.steps=60", "--json", *more)
        return json.loads(execute(folder, *words))["mean"]

    played = score('team=[{agents=2,command=["python3","agent.py"]}]', *options)
    assert played > 1.5 * score("team=[]", "rover.speed=0.001")
