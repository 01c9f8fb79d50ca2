"""The process mode: beside a bare ZeroMQ echo, over each transport, and with 1,000 agents."""

from functools import partial

from harness import BUILD, MUSTER, agent_steps_per_second, interleaved, print_table, timed

CURVE = ("--bind", "tcp://127.0.0.1:*")


def echo(processes: int, ticks: int) -> float:
    return float(timed(BUILD / "bench/zmq_echo", processes, ticks).stdout)


def against_the_echo() -> None:
    one_lane = ("rover", "trials=2", "--lanes", 1)
    speeds = interleaved(
        {
            "Bare echo": partial(echo, 30, 6000),
            "One lane": partial(agent_steps_per_second, *one_lane),
            "One lane, tcp with CURVE": partial(agent_steps_per_second, *one_lane, *CURVE),
            "512 lanes": partial(agent_steps_per_second, "rover", "trials=512"),
            "512 lanes, tcp with CURVE": partial(
                agent_steps_per_second, "rover", "trials=512", *CURVE
            ),
        }
    )
    targets = {"One lane": 0.8, "512 lanes": 50}
    print_table(
        "30 rover processes beside a bare echo",
        ["Run", "Agent-steps/s", "Times the echo", "Target"],
        [[name, s, s / speeds["Bare echo"], targets.get(name, "")] for name, s in speeds.items()],
    )


def bus_microseconds(agents: int) -> float:
    """Per agent-step: what a longer run adds as processes, less what it adds in-process."""

    def added(*mode: object) -> float:
        steps = 150_000 // agents
        words = (MUSTER, "run", "rover", f"agents={agents}", "trials=2", "--lanes", 2, *mode)
        short, long = (timed(*words, f"rover.steps={n * steps}").seconds for n in (1, 3))
        return (long - short) / (2 * steps * agents * 2) * 1e6

    return added() - added("--mode", "in-process", "--threads", 1)


def a_thousand_agents() -> None:
    costs = interleaved({str(n): partial(bus_microseconds, n) for n in (30, 1000)}, rounds=3)
    print_table(
        "The cost of an agent-step with two lanes, without start-up and the world's computing",
        ["Agent processes", "Microseconds", "Times that of 30", "Target"],
        [[n, cost, cost / costs["30"], "2" if n != "30" else ""] for n, cost in costs.items()],
    )


def sizes() -> None:
    rows: list[list[object]] = []
    for words in (
        ("rover", "agents=3", "trials=1", "rover.steps=15"),
        ("rover",),
        ("rover", "agents=300", "trials=20", "rover.steps=600"),
        ("fire", "agents=2", "fire.count=2", "trials=1"),
        ("fire",),
        ("fire", "policy=claims"),
        ("fire", "policy=claims", "agents=150", "fire.count=100", "fire.size=47", "trials=50"),
    ):
        runs = [timed(MUSTER, "run", *words, *how) for how in ((), CURVE, ("--mode", "in-process"))]
        rows.append([f"`{' '.join(words)}`", *(run.seconds for run in runs), runs[0].peak_mib])
    print_table(
        "Whole commands, start-up included",
        ["`muster run`", "ipc, s", "tcp with CURVE, s", "In-process, s", "Largest process, MiB"],
        rows,
    )


if __name__ == "__main__":
    against_the_echo()
    a_thousand_agents()
    sizes()
