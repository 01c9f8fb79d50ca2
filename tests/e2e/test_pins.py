"""The same scenario gives the same number in every version, and on every machine."""

import shlex
import tomllib
from pathlib import Path

import pytest

PINS = tomllib.loads((Path(__file__).parent / "data/pins.toml").read_text())["run"]


@pytest.mark.parametrize("pin", PINS, ids=lambda pin: pin["words"])
def test_a_pinned_result_holds(muster, pin):
    summary = muster.json("run", *shlex.split(pin["words"]), "--mode", "in-process")
    assert pin == {
        "words": pin["words"],
        "digest": summary["digest"],
        "mean": summary["mean"],
        "sent": summary["messages"]["sent"],
        "delivered": summary["messages"]["delivered"],
    }
