"""The fire world: what a tick costs as the team and the map grow."""

import argparse
from pathlib import Path

from harness import MUSTER, Timing, print_table, timed

WALKERS = ["constrained", "dispatcher", "claims", "hierarchy", "headquarters"]
# Times the thesis's team, and the side of a city that keeps its density.
SCALES = {1: 15, 10: 47, 100: 150}
# At the smallest scale; the others get 100. Cheap policies need more to outweigh the start-up.
TRIALS = {"approx": 2000, "decoupled": 2000, "dispatcher": 500}


def run(*words: object) -> Timing:
    return timed(MUSTER, "run", "fire", *words, "--mode", "in-process", "--threads", 1, "--json")


def step_microseconds(timing: Timing) -> float:
    return 1e6 * timing.cpu_seconds / float(timing.json["agent_steps"])


def team_sizes() -> None:
    rows = []
    for policy in ["approx", "decoupled", "collaborative", *WALKERS]:
        costs = [
            step_microseconds(
                run(
                    f"policy={policy}",
                    f"agents={15 * scale}",
                    f"fire.count={10 * scale}",
                    f"fire.size={side}",
                    f"trials={max(TRIALS.get(policy, 100) // scale, 1)}",
                )
            )
            for scale, side in SCALES.items()
        ]
        ticks = [cost * 15 * scale for cost, scale in zip(costs, SCALES, strict=True)]
        rows.append([policy, *ticks, costs[-1] / costs[0]])
    print_table(
        "Fire: CPU microseconds per tick at equal density",
        ["policy", *(f"{15 * scale:,} fighters" for scale in SCALES), "per fighter, 100x / 1x"],
        rows,
    )


def map_sizes() -> None:
    """The same 10 fires and 15 fighters, in the corner of ever larger cities."""
    positions = [[3 + 5 * (fire % 3), 1 + 2 * (fire // 3) + fire // 6 * 3] for fire in range(10)]
    start = [f"fire.positions={positions}", "fire.start=fires", "fire.max_steps=20"]
    sides = [100, 1000]
    rows = []
    for policy in WALKERS:
        costs = []
        for side in sides:
            words = [f"policy={policy}", f"fire.size={side}", "fire.horizon=6", *start]
            # The difference leaves out the making of the city.
            few, many = run(*words, "trials=50"), run(*words, "trials=350")
            ticks = (many.json["agent_steps"] - few.json["agent_steps"]) / 15
            costs.append(1e6 * (many.cpu_seconds - few.cpu_seconds) / ticks)
        rows.append([policy, *costs, costs[1] / costs[0]])
    print_table(
        "Fire: CPU microseconds per tick of one team in a larger city",
        ["policy", *(f"{side} x {side}" for side in sides), "ratio for 100 times the cells"],
        rows,
    )


def street_map(path: Path) -> None:
    rows = []
    for policy in WALKERS:
        timing = run(
            f"policy={policy}", f"fire.map={path}", "fire.count=200", "agents=300", "trials=2"
        )
        result = timing.json
        rows.append(
            [
                policy,
                result["mean"],
                result["unfinished"],
                step_microseconds(timing),
                timing.peak_mib,
            ]
        )
    print_table(
        f"Fire: 200 fires and 300 fighters on {path.name}, 2 trials",
        [
            "policy",
            "damage",
            "unfinished",
            "CPU microseconds per fighter-step",
            "MiB (target 1,024)",
        ],
        rows,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", type=Path, help="a Moving AI street map, such as Berlin_1_256.map")
    arguments = parser.parse_args()
    team_sizes()
    map_sizes()
    if arguments.map:
        street_map(arguments.map)


if __name__ == "__main__":
    main()
