"""The fire world: what a step costs, beside release 0.1.0 and as the team and the map grow."""

import argparse
from functools import partial
from pathlib import Path

from harness import MUSTER, Timing, interleaved, print_table, released, timed

TEAMS = ["dispatcher", "claims", "hierarchy", "headquarters"]
WALKERS = ["constrained", *TEAMS]
# The thesis's city, and one of the same density with 100 times the team.
SMALL = ["agents=15", "fire.count=10", "fire.size=15"]
LARGE = ["agents=1500", "fire.count=1000", "fire.size=150"]
ROUNDS = 3


def run(*words: object, program: Path = MUSTER) -> Timing:
    return timed(program, "run", "fire", *words, "--mode", "in-process", "--threads", 1, "--json")


def step_microseconds(timing: Timing) -> float:
    return 1e6 * timing.cpu_seconds / float(timing.json["agent_steps"])


def step_cost(*words: object, program: Path = MUSTER) -> float:
    return step_microseconds(run(*words, program=program))


def street_words(path: Path) -> list[str]:
    return [f"fire.map={path}", "fire.count=200", "agents=300", "trials=2"]


def beside_release(path: Path | None) -> None:
    cases = {"10 fires and 15 fighters": [*SMALL, "trials=1000"]}
    if path:
        cases[f"200 fires and 300 fighters on {path.name}"] = street_words(path)
    programs = {"0.1.0": released() / "muster", "now": MUSTER}
    rows = []
    for case, words in cases.items():
        costs = interleaved(
            {
                name: partial(step_cost, "policy=claims", *words, program=program)
                for name, program in programs.items()
            },
            ROUNDS,
        )
        rows.append([case, *costs.values(), 1e6 / costs["now"], costs["0.1.0"] / costs["now"]])
    print_table(
        "Fire: CPU microseconds per fighter-step of `claims`",
        ["case", *programs, "agent-steps/s now", "times as fast"],
        rows,
    )


def team_sizes() -> None:
    rows = []
    for policy in ["approx", "decoupled", "collaborative", *WALKERS]:
        small = partial(step_cost, f"policy={policy}", *SMALL, "trials=500")
        large = partial(step_cost, f"policy={policy}", *LARGE, "trials=2")
        costs = interleaved({"small": small, "large": large}, ROUNDS if policy in TEAMS else 1)
        rows.append([policy, *costs.values(), costs["large"] / costs["small"]])
    print_table(
        "Fire: CPU microseconds per fighter-step at equal density",
        ["policy", "15 fighters", "1,500 fighters", "ratio"],
        rows,
    )


def peak_kib(policy: str, words: list[str], lanes: int) -> float:
    return 1024 * run(f"policy={policy}", *words, f"trials={lanes}", "--lanes", lanes).peak_mib


def team_memory() -> None:
    """Both cities hold as many fighters at once, since 15 would be lost in the program's own size.

    The first 1,500 also pay for what a city's lanes share, such as the road distances.
    """
    rows = []
    for policy in TEAMS:
        idle = peak_kib(policy, ["agents=1", "fire.count=1"], 1)
        first, more = [], []
        for words, lanes in [(SMALL, 100), (LARGE, 1)]:
            peak = peak_kib(policy, words, lanes)
            first.append((peak - idle) / 1500)
            more.append((peak_kib(policy, words, 4 * lanes) - peak) / 4500)
        rows.append([policy, "the first 1,500", *first, first[1] / first[0]])
        rows.append([policy, "4,500 more", *more, more[1] / more[0]])
    print_table(
        "Fire: peak KiB per fighter at equal density",
        ["policy", "fighters in memory", "in teams of 15", "in teams of 1,500", "ratio"],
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
        timing = run(f"policy={policy}", *street_words(path))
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
        ["policy", "damage", "unfinished", "CPU microseconds per fighter-step", "MiB"],
        rows,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", type=Path, help="a Moving AI street map, such as Berlin_1_256.map")
    arguments = parser.parse_args()
    beside_release(arguments.map)
    team_sizes()
    team_memory()
    map_sizes()
    if arguments.map:
        street_map(arguments.map)


if __name__ == "__main__":
    main()
