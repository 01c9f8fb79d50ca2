"""What storing results, sweeping, merging and tuning cost beyond their trials."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import Timing, muster, print_table

# The cheapest real trials, so that any overhead shows.
TINY = ("fire", "fire.count=3", "agents=5")
USUAL = ("fire", "policy=decoupled")


def median_timing(words: Sequence[object], rounds: int = 3, store: bool = False) -> Timing:
    timings = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as folder:
            timings.append(muster(*words, "--json", *(["--out", folder] if store else [])))
    middle = statistics.median_low(timing.seconds for timing in timings)
    return next(timing for timing in timings if timing.seconds == middle)


def storing() -> None:
    rows = []
    for name, scenario, trials in [
        ("10 x 15", USUAL, 200),
        ("10 x 15", USUAL, 2_000),
        ("10 x 15", USUAL, 20_000),
        ("3 x 5", TINY, 100_000),
        ("3 x 5", TINY, 1_000_000),
    ]:
        words = ("run", *scenario, f"trials={trials}", "--mode", "in-process")
        rounds = 1 if trials > 100_000 else 3
        plain, stored = median_timing(words, rounds), median_timing(words, rounds, store=True)
        ratio = stored.seconds / plain.seconds
        rows.append([name, f"{trials:,}", plain.seconds, stored.seconds, ratio, stored.peak_mib])
    header = ["Fires x fighters", "Trials", "Seconds", "With --out", "Ratio", "Peak MiB"]
    print_table("Storing a run", header, rows)


def sweeping() -> None:
    rows = []
    for cells, trials in [(4, 500), (4, 5_000), (4, 50_000), (200, 100), (2_000, 10), (10_000, 2)]:
        values = ",".join(f"{0.4 + cell / cells / 5:.6f}" for cell in range(cells))
        rounds = 1 if cells * trials > 20_000 else 3
        words = ("sweep", *USUAL, f"fire.c1={values}", f"trials={trials}")
        sweep = median_timing(words, rounds, store=True)
        words_of_run = ("run", *USUAL, f"trials={cells * trials}", "--mode", "in-process")
        ratio = sweep.seconds / median_timing(words_of_run, rounds).seconds
        busy = sweep.cpu_seconds / sweep.seconds
        rows.append([f"{cells:,} x {trials:,}", sweep.seconds, ratio, busy, sweep.peak_mib])
    header = ["Cells x trials", "Seconds", "Ratio to one run of as many", "Cores busy", "Peak MiB"]
    print_table("Sweeps with --out, 10 fires and 15 fighters", header, rows)


def merging() -> None:
    rows = []
    for trials in (5_000, 50_000, 500_000):
        words = ("sweep", *TINY, "policy=approx,decoupled", f"trials={trials}")
        with tempfile.TemporaryDirectory() as folder:
            shards = [muster(*words, "--shard", f"{i}/4", "--out", folder) for i in "1234"]
            merge = muster("merge", folder)
            size = (Path(folder) / "trials.csv").stat().st_size / 2**20
        shard_seconds = sum(shard.seconds for shard in shards)
        rows.append([f"{2 * trials:,}", shard_seconds, merge.seconds, merge.peak_mib, size])
    header = ["Trials", "Shards, s", "Merge, s", "Merge, peak MiB", "trials.csv, MiB"]
    print_table("Four shards and their merge, 3 fires and 5 fighters", header, rows)


def tuning() -> None:
    rows = []
    for trials in (100, 1_000, 10_000):
        tune = muster("tune", *USUAL, f"trials={trials}", "fire.c1", "fire.c2", "--json")
        points = tune.json["evaluations"]
        rate = (points + 2) * trials / tune.seconds
        rows.append([f"{trials:,}", points, tune.seconds, rate, tune.peak_mib])
    header = ["Trials a point", "Points", "Seconds", "Trials per second", "Peak MiB"]
    print_table("Tuning C1 and C2 of decoupled", header, rows)


if __name__ == "__main__":
    storing()
    sweeping()
    merging()
    tuning()
