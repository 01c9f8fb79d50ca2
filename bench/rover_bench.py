"""The rover simulator: against the plain version, in each variant, and as the team grows."""

import math
from collections.abc import Callable

from harness import BUILD, MUSTER, agent_steps_per_second, interleaved, print_table, timed

Measure = Callable[[], float]


def plain(trials: int, rovers: int = 30, steps: int = 3000) -> Measure:
    def measure() -> float:
        timing = timed(BUILD / "bench/rover_plain", trials, rovers, steps)
        return float(timing.json["agent_steps"]) / timing.seconds

    return measure


def ours(words: str, threads: int = 1) -> Measure:
    return lambda: agent_steps_per_second(
        "rover", *words.split(), "--mode", "in-process", "--threads", threads
    )


def against_the_plain_version() -> None:
    speeds = interleaved(
        {"plain": plain(10), "one": ours("trials=192"), "two": ours("trials=384", threads=2)}
    )
    plain_speed, one, two = speeds.values()
    print_table(
        "Rovers: `evolve` with D, 30 rovers and 30 POIs, learning included",
        ["Version", "Rover-steps per second", "Ratio"],
        [
            ["Plain, one core", plain_speed, ""],
            ["Muster, one core", one, f"{one / plain_speed:.1f} x plain"],
            ["Muster, two cores", two, f"{two / one:.2f} x one core"],
        ],
    )


def other_sizes() -> None:
    rows: list[list[object]] = []
    for words, baseline in {
        "trials=1": plain(1),
        "agents=7 trials=256": plain(50, 7),
        "agents=1000 trials=1 rover.steps=450": plain(1, 1000, 15),
    }.items():
        plain_speed, speed = interleaved({"plain": baseline, "ours": ours(words)}, 3).values()
        rows.append([f"`{words}`", speed, plain_speed, speed / plain_speed])
    print_table(
        "Rovers: other sizes, on one core, start-up included",
        ["Keys", "Rover-steps per second", "Plain version", "Ratio"],
        rows,
    )


def variants() -> None:
    cases = [
        *(f"rover.reward={reward}" for reward in ("D", "G", "P", "random")),
        "rover.reward=D++ rover.coupling=3",
        "rover.episodic=true",
        "radio.model=radius radio.range=4 rover.noise=0.1",
        "radio.model=radius radio.range=30",
        *(f"policy={policy}" for policy in ("gradient", "reactive", "assign")),
    ]
    speeds = interleaved({words: ours(f"{words} trials=48") for words in cases}, 3)
    print_table(
        "Rovers: variants, on one core",
        ["Keys", "Rover-steps per second"],
        [[f"`{words}`", speed] for words, speed in speeds.items()],
    )


def losses() -> None:
    cases = ["", "radio.loss=0.2", "radio.loss=0.2 radio.burst=8"]
    speeds = interleaved({words: ours(f"policy=gradient trials=48 {words}") for words in cases}, 3)
    print_table(
        "Rovers: `gradient` on a lossy radio, on one core",
        ["Keys", "Rover-steps per second", "Times as long as without loss"],
        [[f"`{words}`" if words else "None", s, speeds[""] / s] for words, s in speeds.items()],
    )


def growth() -> None:
    steps = 600
    rows: list[list[object]] = []
    for rovers in (300, 1000, 3000, 10_000, 30_000):
        words = (
            f"run rover agents={rovers} rover.size={75 * math.sqrt(rovers / 30)} trials=1 "
            f"rover.steps={steps} rover.observation_radius=10 rover.start=random --mode in-process"
        )
        timing = timed(MUSTER, *words.split())
        nanoseconds = 1e9 * timing.seconds / (rovers * steps)
        rows.append([f"{rovers:,}", timing.seconds, nanoseconds, timing.peak_mib])
    print_table(
        f"Rovers: one trial of {steps} steps at equal density, with an observation radius of 10",
        ["Rovers", "Seconds", "Nanoseconds per rover-step", "Peak MiB"],
        rows,
    )


if __name__ == "__main__":
    against_the_plain_version()
    other_sizes()
    variants()
    losses()
    growth()
