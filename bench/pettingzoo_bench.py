"""MPE's `simple_spread` as a Muster world with a process for each agent, beside its bare loop."""

import os
import sys
import tempfile
from pathlib import Path

from harness import agent_steps_per_second, interleaved, muster, print_table, timed

AGENTS = 5
STEPS = 25
TRIALS = int(sys.argv[1]) if len(sys.argv) > 1 else 2000

SCENARIO = f"""
domain = "pettingzoo"
trials = {TRIALS}
pettingzoo.env = "mpe2.simple_spread_v4:parallel_env"
pettingzoo.args = {{N = {AGENTS}, max_cycles = {STEPS}}}
"""
POLICY = """
import muster

class East(muster.Policy):
    def act(self, observation):
        return 2
"""
LOOP = f"""
from mpe2 import simple_spread_v4

env = simple_spread_v4.parallel_env(N={AGENTS}, max_cycles={STEPS})
for seed in range({TRIALS}):
    env.reset(seed=seed)
    while env.agents:
        env.step(dict.fromkeys(env.agents, 2))
"""


def main(folder: Path) -> None:
    scenario = folder / "spread.toml"
    scenario.write_text(SCENARIO)
    (folder / "east.py").write_text(POLICY)
    speeds = interleaved(
        {
            "Bare loop": lambda: (
                TRIALS * AGENTS * STEPS / timed(sys.executable, "-c", LOOP).seconds
            ),
            "`random`": lambda: agent_steps_per_second(scenario),
            "A Python policy": lambda: agent_steps_per_second(
                scenario, f"policy={folder}/east.py:East"
            ),
        },
        rounds=3,
    )
    rows = [(name, speed, speed / speeds["Bare loop"]) for name, speed in speeds.items()]
    print_table("simple_spread, from start to end", ("Way", "Agent-steps/s", "Ratio"), rows)
    sweep = muster("sweep", scenario, "seed=1,2,3")
    busy = (sweep.cpu_seconds / sweep.seconds, len(os.sched_getaffinity(0)))
    print_table("A sweep of it", ("Busy cores", "Cores"), [busy])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
