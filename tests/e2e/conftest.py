import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from processes import Running
from slurm_cluster import slurm_cluster

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MUSTER_BUILD", ROOT / "build")).resolve()


class Program:
    """Runs a program as a user would, in the test's own folder."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder
        self.started = []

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

    def in_process_digest(self, *words):
        return self.json("run", *words, "--mode", "in-process")["digest"]

    def start(self, *words, prefix=(), **options):
        """Runs it in the background. It is killed, if it still runs, when the test ends."""
        self.started.append(Running([*prefix, *self.command(*words)], cwd=self.folder, **options))
        return self.started[-1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for running in self.started:
            running.close()


@pytest.fixture
def muster(tmp_path):
    with Program(BUILD / "muster", tmp_path) as program:
        yield program


@pytest.fixture
def toy_muster(tmp_path):
    """`muster` with the tests' toy domain added; its scenario is `toy.toml`."""
    (tmp_path / "toy.toml").write_text((ROOT / "tests/support/toy.toml").read_text())
    with Program(BUILD / "tests/toy_muster", tmp_path) as program:
        yield program


@pytest.fixture(scope="session")
def slurm():
    """The environment of a real Slurm with two nodes of two cores."""
    if os.geteuid() != 0 or not shutil.which("sbatch"):
        pytest.skip("starting Slurm needs root, and Debian's slurm-wlm and munge")
    with tempfile.TemporaryDirectory(prefix="slurm-") as folder, slurm_cluster(Path(folder)) as env:
        yield env
