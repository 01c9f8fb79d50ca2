"""The process mode: beside its floor, across slow links, and beside release 0.1.0.

`bus_bench.py NAME...` prints only the tables of those functions.
"""

import csv
import math
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import (
    BUILD,
    MUSTER,
    ROOT,
    agent_steps_per_second,
    interleaved,
    print_table,
    released,
    timed,
)

CURVE = ("--bind", "tcp://127.0.0.1:*")
IN_PROCESS = ("--mode", "in-process")
MOST_LANES = 512  # kIdealLanes in world/server/serve.cpp.
# Runs the remote command on this machine, so the time of a login is left out.
STAND_IN_FOR_SSH = '#!/bin/sh\nfor command; do :; done\nexec sh -c "$command"\n'


def seconds(*words: object, program: Path = MUSTER) -> float:
    return timed(program, "run", *words).seconds


def echo(processes: int, ticks: int) -> float:
    """Round trips per second."""
    return float(timed(BUILD / "bench/zmq_echo", processes, ticks).stdout)


def agents_and_ticks(*words: object) -> tuple[int, int]:
    """As processes, where each batch takes as many ticks as its longest trial."""
    with tempfile.TemporaryDirectory() as folder:
        summary = timed(MUSTER, "run", *words, *IN_PROCESS, "--out", folder, "--json").json
        with open(f"{folder}/trials.csv") as table:
            steps = [int(row["steps"]) for row in csv.DictReader(table)]
    lanes = math.ceil(len(steps) / math.ceil(len(steps) / MOST_LANES))
    return summary["agents"], sum(max(steps[i : i + lanes]) for i in range(0, len(steps), lanes))


def against_the_floor() -> None:
    def row(*words: str) -> list[object]:
        agents, ticks = agents_and_ticks(*words)
        processes, in_process, bare = interleaved(
            {
                "Processes": partial(seconds, *words),
                "In-process": partial(seconds, *words, *IN_PROCESS),
                "Echo": lambda: agents * ticks / echo(agents, ticks),
            }
        ).values()
        ratio = processes / (in_process + bare)
        return [f"`{' '.join(words)}`", processes, in_process, agents * ticks, bare, ratio]

    print_table(
        "Processes beside their floor: the in-process time and a bare echo of as many round trips",
        ["`muster run`", "Processes, s", "In-process, s", "Round trips", "Echo, s", "Ratio"],
        [row("rover"), row("fire", "policy=claims")],
    )


def against_the_echo() -> None:
    one_lane = ("rover", "trials=2", "--lanes", 1)
    many_lanes = ("rover", "trials=512", "rover.steps=1500")
    speeds = interleaved(
        {
            "Bare echo": partial(echo, 30, 6000),
            "One lane": partial(agent_steps_per_second, *one_lane),
            "One lane, tcp with CURVE": partial(agent_steps_per_second, *one_lane, *CURVE),
            "512 lanes": partial(agent_steps_per_second, *many_lanes),
            "512 lanes, tcp with CURVE": partial(agent_steps_per_second, *many_lanes, *CURVE),
        },
        rounds=3,
    )
    print_table(
        "30 rover processes beside a bare echo",
        ["Run", "Agent-steps/s", "Times the echo"],
        [[name, speed, speed / speeds["Bare echo"]] for name, speed in speeds.items()],
    )


def seconds_on_three_hosts(round_trip_ms: int, *words: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ssh").write_text(STAND_IN_FOR_SSH)
        Path(folder, "ssh").chmod(0o755)
        run = timed(
            *("env", f"PATH={folder}:{os.environ['PATH']}", "unshare", "--map-root-user", "--net"),
            *(BUILD / "bench/delayed_network", round_trip_ms, MUSTER, "run", *words),
            *("--hosts", "a,b,c", "--advertise", "10.77.0.2"),
        )
    return float(run.stdout.split()[-1])


def three_hosts() -> None:
    rounds = 3
    rows: list[list[object]] = []
    for trials in (20, 500):
        words = ("fire", "policy=claims", f"radio.rounds={rounds}", f"trials={trials}")
        exchanges = rounds * agents_and_ticks(*words)[1]
        times = interleaved(
            {"local": partial(seconds, *words), "curve": partial(seconds, *words, *CURVE)}
            | {str(ms): partial(seconds_on_three_hosts, ms, *words) for ms in (1, 20)},
            rounds=3,
        )
        local, curve = times.pop("local"), times.pop("curve")
        for ms, far in times.items():
            waiting = exchanges * int(ms) / 1000
            ratios = [far / (near + waiting) for near in (local, curve)]
            rows.append([trials, ms, far, local, exchanges, *ratios])
    print_table(
        "`fire policy=claims radio.rounds=3` on three hosts, over the local time and a round trip "
        "for each exchange",
        [
            "Trials",
            "Round trip, ms",
            "Three hosts, s",
            "Local, s",
            "Exchanges",
            "Ratio",
            "If the local run has CURVE too",
        ],
        rows,
    )


def sizes() -> None:
    greedy = f"policy={ROOT}/examples/fire/greedy.py:Greedy"
    rows: list[list[object]] = []
    for words in (
        ("rover", "agents=3", "trials=1", "rover.steps=15"),
        ("rover", "agents=300", "trials=20", "rover.steps=150"),
        ("rover", "agents=1000", "trials=2", "rover.steps=30"),
        ("fire",),
        ("fire", *CURVE),
        ("fire", "policy=claims", "agents=150", "fire.count=100", "fire.size=47", "trials=20"),
        ("fire", greedy, "agents=60", "trials=20"),
    ):
        now, before = interleaved(
            {
                "Now": partial(seconds, *words),
                "0.1.0": partial(seconds, *words, program=released() / "muster"),
            },
            rounds=3,
        ).values()
        rows.append([f"`{' '.join(words).replace(f'{ROOT}/', '')}`", now, before, before / now])
    print_table(
        "Whole commands as processes, start-up included",
        ["`muster run`", "Seconds", "With 0.1.0", "Speed-up"],
        rows,
    )


if __name__ == "__main__":
    for table in (against_the_floor, against_the_echo, three_hosts, sizes):
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table()
