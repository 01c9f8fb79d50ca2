"""The exact solver beside QuantEcon, and the stepping-stone method beside LEMON.

Each side has one thread, and the exact solvers an error bound of 1e-6.
"""

import functools
from collections.abc import Callable
from typing import Any

from harness import BUILD, interleaved, print_table, timed
from solver_problem import Problem


def solver_seconds(problem: Problem) -> float:
    return float(problem.solve().json["seconds"])


def command_seconds(problem: Problem) -> float:
    return problem.solve().seconds


def race(problem: Problem, *also: Problem) -> dict[str, Any]:
    # Imported late, because a child's peak memory starts at this process's.
    from solver_quantecon import QuantEcon

    rival = QuantEcon(problem)
    runs: dict[str, Callable[[], float]] = {
        "build": rival.build_seconds,
        "solve": rival.solve_seconds,
    }
    for ours in (problem, *also):
        runs[f"solver {ours}"] = functools.partial(solver_seconds, ours)
        runs[f"command {ours}"] = functools.partial(command_seconds, ours)
    times = interleaved(runs)
    method = " ".join(map(str, rival.method.values()))
    return {**times, "method": method, "difference": f"{rival.largest_difference():.1e}"}


def exact_solver() -> None:
    free, large, travel = Problem(5, 8), Problem(10, 15), Problem(4, 5, travels=True)
    races = {free: race(free, large), travel: race(travel)}
    print_table(
        "QuantEcon",
        ["Problem", "Build, s", "Solve, s", "Fastest method", "Largest difference in value"],
        [[p, r["build"], r["solve"], r["method"], r["difference"]] for p, r in races.items()],
    )
    rows = []
    for ours, theirs, parts, target in [
        (free, free, ["solve"], 20),
        (large, free, ["build", "solve"], 1),
        (travel, travel, ["build", "solve"], 50),
    ]:
        times = races[theirs]
        rival = sum(times[part] for part in parts)
        solver, command = times[f"solver {ours}"], times[f"command {ours}"]
        against = f"{' and '.join(parts)} of {theirs}"
        rows.append([ours, against, solver, rival / solver, target, command, rival / command])
    print_table(
        "Exact solver",
        [
            "Problem",
            "Against QuantEcon's",
            "Build and solve, s",
            "Times faster",
            "Target",
            "Whole command, s",
            "Times faster",
        ],
        rows,
    )


def reach() -> None:
    rows = []
    for problem, target in [
        (Problem(10, 15), "2,048"),
        (Problem(15, 25), ""),
        (Problem(20, 30), ""),
        (Problem(4, 7, travels=True), ""),
        (Problem(5, 8, travels=True), "2,048"),
        (Problem(6, 7, travels=True), ""),
    ]:
        timing = problem.solve()
        rows.append(
            [problem, f"{timing.json['states']:,}", timing.seconds, timing.peak_mib, target]
        )
    print_table("Reach of `muster solve`", ["Problem", "States", "Seconds", "MiB", "Limit"], rows)


def stepping_stone() -> None:
    print_table(
        "Stepping stone",
        ["Problem", "Size", "Muster, µs", "LEMON, µs", "Times faster", "Target"],
        [
            [
                row["family"],
                f"{row['side']} x {row['side']}",
                row["muster_us"],
                row["lemon_us"],
                row["lemon_us"] / row["muster_us"],
                2 if row["side"] <= 30 else 0.5,
            ]
            for row in timed(BUILD / "bench/transportation_speed").json
        ],
    )


if __name__ == "__main__":
    reach()
    exact_solver()
    stepping_stone()
