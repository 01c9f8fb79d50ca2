import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MUSTER_BUILD", ROOT / "build")).resolve()


class Program:
    """Runs a program as a user would, in the test's own folder."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def command(self, *words):
        return [str(self.path), *map(str, words)]

    def __call__(self, *words, code=0, **options):
        done = subprocess.run(
            self.command(*words), cwd=self.folder, capture_output=True, text=True, **options
        )
        assert done.returncode == code, done.stderr
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)


@pytest.fixture
def muster(tmp_path):
    return Program(BUILD / "muster", tmp_path)


@pytest.fixture
def toy_muster(tmp_path):
    """`muster` with the tests' toy domain added; its scenario is `toy.toml`."""
    (tmp_path / "toy.toml").write_text((ROOT / "tests/support/toy.toml").read_text())
    return Program(BUILD / "tests/toy_muster", tmp_path)
