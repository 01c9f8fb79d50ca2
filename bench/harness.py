"""What every benchmark shares: timing a command, interleaving rivals, printing a table."""

import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
MUSTER = BUILD / "muster"
RELEASE = "e466e76"  # 0.1.0


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mib: float  # Of the largest single process.
    stdout: str

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


@cache
def released() -> Path:
    """The build folder of release 0.1.0, made on first use. $MUSTER_RELEASED may name one."""
    if named := os.environ.get("MUSTER_RELEASED"):
        return Path(named)
    clone = BUILD / "released"
    if not clone.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=clone, check=True)
    subprocess.run(["./dev", "python"], cwd=clone, stdout=subprocess.DEVNULL, check=True)
    return clone / "build"


def timed(*command: object) -> Timing:
    """Runs a command to its end. Its standard error is shown only if it fails."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        # A direct child would count this script's memory, from before its exec, as its own peak.
        wrapped = ["time", "--format=%M", "--output", peak_kib.name, *words]
        cpu_before, start = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(wrapped, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        seconds, cpu_seconds = time.perf_counter() - start, children_cpu_seconds() - cpu_before
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
        return Timing(seconds, cpu_seconds, int(peak_kib.read()) / 1024, done.stdout)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def muster(*words: object) -> Timing:
    return timed(MUSTER, *words)


def agent_steps_per_second(*words: object) -> float:
    """The speed of `muster run WORDS`, from the start of the command to its end."""
    timing = timed(MUSTER, "run", *words, "--json")
    return float(timing.json["agent_steps"]) / timing.seconds


def interleaved(rivals: Mapping[str, Callable[[], float]], rounds: int = 5) -> dict[str, float]:
    """Each rival's median. They take turns, so that a change in load meets them all."""
    samples = [{name: measure() for name, measure in rivals.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in rivals}


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints Markdown, as docs/performance.md holds it."""

    def cell(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"

    lines = [header, ["---"] * len(header), *([cell(value) for value in row] for row in rows)]
    print(f"\n### {title}\n")
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)
