"""How often do 95% intervals cover the truth? Usage: interval_coverage.py DIR...

Each DIR holds a run with thousands of trials, which stand for the population. Samples are drawn
from them with replacement. With several, the last row treats them as the tasks of a benchmark.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import stats

SIZES = (30, 100, 400, 1000)
SAMPLES = 4000
# As `is_too_skewed` in results/statistics/statistics.cpp.
MILD_SKEWNESS = 3

Numbers = NDArray[np.float64]


def metric_of(folder: Path) -> Numbers:
    metric = json.loads((folder / "summary.json").read_text())["metric"]
    with (folder / "trials.csv").open(newline="") as file:
        return np.array([float(row[metric]) for row in csv.DictReader(file)])


def covered(errors: Numbers, effects: Numbers) -> float:
    """The share of samples whose error lies within Student's interval for its trials' effects."""
    size = effects.shape[1]
    margins = stats.t.ppf(0.975, size - 1) * effects.std(axis=1, ddof=1) / np.sqrt(size)
    return float(np.mean(np.abs(errors) < margins))


def of_mean(population: Numbers, size: int, random: np.random.Generator) -> str:
    samples = random.choice(population, (SAMPLES, size))
    skewness = np.abs(stats.skew(samples, axis=1))
    warned = np.mean((skewness > MILD_SKEWNESS) & (size < 25 * skewness**2))
    return f"{covered(samples.mean(axis=1) - population.mean(), samples):.1%} (warns {warned:.0%})"


def of_geometric_mean(tasks: list[Numbers], size: int, random: np.random.Generator) -> str:
    common = min(map(len, tasks))
    trials = random.integers(common, size=(SAMPLES, size))
    errors, effects = np.zeros(SAMPLES), np.zeros((SAMPLES, size))
    for task in tasks:
        means = task[trials].mean(axis=1)
        errors += np.log(means / task[:common].mean())
        effects += task[trials] / means[:, None]
    return f"{covered(errors, effects):.1%}"


def main() -> None:
    random = np.random.default_rng(1)
    tasks = [metric_of(Path(folder)) for folder in sys.argv[1:]]
    print("run", "skewness", *(f"{size} trials" for size in SIZES), sep=" | ")
    for folder, task in zip(sys.argv[1:], tasks, strict=True):
        rates = (of_mean(task, size, random) for size in SIZES)
        print(folder, f"{stats.skew(task):.1f}", *rates, sep=" | ")
    if len(tasks) > 1:
        print(
            "geometric mean", "", *(of_geometric_mean(tasks, n, random) for n in SIZES), sep=" | "
        )


if __name__ == "__main__":
    main()
