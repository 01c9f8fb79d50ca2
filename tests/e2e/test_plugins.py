"""The domain of examples/domain, as a plugin. test_conformance.py runs its policy."""

import os
import shutil

import pytest
from conftest import BUILD, ROOT

PLUGIN = str(BUILD / "tests/libbeacon.so")


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSTER_PLUGINS", PLUGIN)
    for name in ("beacon.toml", "mute.py"):
        shutil.copy(ROOT / "examples/domain" / name, tmp_path)


def test_its_team_gains_from_the_radio(muster):
    heard, unheard = muster.json("sweep", "beacon.toml", "radio.model=radius,none")["cells"]
    assert heard["ci95"][0] > unheard["ci95"][1]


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
