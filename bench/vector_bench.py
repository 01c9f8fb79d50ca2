"""`vector_env` on one thread, beside release 0.1.0."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from harness import BUILD, ROOT, interleaved, print_table, released, timed

USUAL = {"scenario": "rover", "agents": 30, "lanes": 256, "threads": 1}
LOSSY = {"model": "radius", "range": 15, "loss": 0.2}
INPUTS: dict[str, dict[str, Any]] = {
    "30 rovers, 30 POIs": {},
    "8 rovers, 4 POIs": {"agents": 8, "rover": {"pois": 4}},
    "30 rovers, `message_size=4`, radius 15, loss 0.2": {"message_size": 4, "radio": LOSSY},
    "30 rovers, `message_size=4`": {"message_size": 4},
    "2 rovers, 3 POIs, 1,024 lanes": {"agents": 2, "rover": {"pois": 3}, "lanes": 1024},
    "7 rovers, 19 lanes": {"agents": 7, "lanes": 19},
    "300 rovers, 64 lanes": {"agents": 300, "lanes": 64},
    "30 fighters, discrete": {"scenario": "fire", "discrete": True},
    "30 walking fighters": {"scenario": "fire", "fire": {"setting": "walking"}},
}


def speed(build: Path, keywords: dict[str, Any]) -> float:
    script = ROOT / "bench/vector_speed.py"
    return float(timed(sys.executable, script, build / "python", json.dumps(keywords)).stdout)


def beside_the_release() -> None:
    builds = {"then": released(), "now": BUILD}
    rows = []
    for name, keywords in INPUTS.items():
        rivals = {when: partial(speed, build, USUAL | keywords) for when, build in builds.items()}
        then, now = interleaved(rivals, 3).values()
        rows.append([name, then / 1e6, now / 1e6, now / then])
    print_table(
        "vector_env on one thread, with 256 lanes unless stated, in million agent-steps/s",
        ["Input", "0.1.0", "Now", "Ratio"],
        rows,
    )


if __name__ == "__main__":
    beside_the_release()
