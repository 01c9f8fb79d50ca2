"""The package that `./dev python` builds, under a name that the fixture `muster` does not hide."""

import importlib
import os
import sys

from conftest import BUILD

sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")

package = importlib.import_module("muster")
