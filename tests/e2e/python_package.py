"""The package that `./dev python` builds, under a name that the fixture `muster` does not hide."""

import importlib
import os
import sys

from conftest import BUILD

sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")

package = importlib.import_module("muster")

FIRE = ("fire", "agents=3", "fire.count=3", "trials=6")
ROVER = ("rover", "agents=3", "rover.steps=12", "trials=5")
GREEDY = "policy=greedy.py:Greedy"
