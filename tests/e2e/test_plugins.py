"""The domain of examples/domain, as a plugin. test_conformance.py runs its policy."""

import os
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT

pytest_plugins = ["pages"]

PLUGIN = str(BUILD / "tests/libbeacon.so")


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSTER_PLUGINS", PLUGIN)
    for name in ("beacon.toml", "mute.py"):
        shutil.copy(ROOT / "examples/domain" / name, tmp_path)


def test_its_team_gains_from_the_radio(muster):
    heard, unheard = muster.json("sweep", "beacon.toml", "radio.model=radius,none")["cells"]
    assert heard["ci95"][0] > unheard["ci95"][1]


def test_python_plays_it_and_gets_its_environments(muster, tmp_path):
    assert 0 < muster.json("run", "beacon.toml", "policy=mute.py:Mute", "agents=2")["mean"] < 1
    script = """
import muster, pettingzoo.test
env = muster.parallel_env("beacon.toml", discrete=True, message_size=2)
pettingzoo.test.parallel_api_test(env)
assert env.action_space("seeker_0")["action"].n == 5 and env.render().ndim == 3
assert muster.vector_env("beacon.toml", lanes=3).reset()[0].shape == (3, 6, 4)
"""
    subprocess.run([BUILD / "muster-python", "-c", script], cwd=tmp_path, check=True)


def test_the_replay_uses_its_drawer(muster, visit, tmp_path):
    muster("run", "beacon.toml", "trials=1", "--out", "out", "--record", 1, "--mode", "in-process")
    muster("replay", "out")
    assert "The orange disc is the beacon" in visit(tmp_path / "out/replay.html").inner_text("body")


def test_its_keys_are_checked(muster):
    assert (
        "did you mean beacon.size" in muster("run", "beacon.toml", "beacon.szie=3", code=2).stderr
    )


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ("missing.so", "missing.so: cannot open"),
        ("beacon.toml", "MUSTER_PLUGINS: "),
        (f"{PLUGIN}:{PLUGIN}", "the domain beacon is registered twice"),
    ],
)
def test_a_wrong_plugin_is_named(muster, plugins, message):
    env = os.environ | {"MUSTER_PLUGINS": plugins}
    assert message in muster("run", "beacon.toml", env=env, code=2).stderr
