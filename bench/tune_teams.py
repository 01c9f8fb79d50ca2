"""Tunes each walking team by the same search, on the benchmark's tasks and a seed of its own.

One key at a time, it tries each value beside the best so far, and keeps the one with the lowest
geometric mean of the damage. The results go into the `Tuning` at the end of each policy's file.
"""

import argparse
from functools import cache

from harness import MUSTER, print_table, timed

SEED = 1000
SHARED = {"fire.rivalry": [1.5, 0.4, 4.0], "fire.search": [1.5, 0.5, 3.0]}
OWN: dict[str, dict[str, list[float]]] = {
    "cbba": {"fire.bundle": [2, 1, 3]},
    "dsa": {"fire.activation": [0.7, 0.3, 0.5]},
}


@cache
def score(policy: str, trials: int, *words: str) -> float:
    sweep = ["sweep", "fire-benchmark", f"policy={policy}", f"seed={SEED}", f"trials={trials}"]
    summary = timed(MUSTER, *sweep, *words, "--threads", 1, "--json").json
    return float(summary["benchmark"]["ranking"][0]["mean"])


def tune(policy: str, trials: int) -> list[object]:
    choices = OWN.get(policy, {}) | SHARED
    best = {key: values[0] for key, values in choices.items()}

    def score_of(keys: dict[str, float]) -> float:
        return score(policy, trials, *(f"{key}={value}" for key, value in keys.items()))

    first = score_of(best)
    for key, values in choices.items():
        best = min((best | {key: value} for value in values), key=score_of)
    return [policy, first, score_of(best), " ".join(f"{k}={v}" for k, v in best.items())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=["claims", "cbba", "dsa", "nearest"])
    parser.add_argument("--trials", type=int, default=30, help="of each task")
    arguments = parser.parse_args()
    rows = [tune(policy, arguments.trials) for policy in arguments.policies]
    print_table("Tuning", ["policy", "before", "after", "keys"], rows)


if __name__ == "__main__":
    main()
