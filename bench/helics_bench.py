"""Muster beside HELICS: 30 Python processes exchange a small message with one hub in each tick.

Both run over ZeroMQ on one machine, and neither's start-up counts. HELICS's hub only checks the
answers; Muster's computes the rover world. Muster's hub and message loop are C++, as HELICS's
broker and cores are, while HELICS's hub is a Python loop.
"""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import helics
from harness import MUSTER, interleaved, print_table, timed

AGENTS = 30
HELICS_TICKS = 500
FEDERATES = Path(__file__).with_name("helics_federates.py")
BROKER = Path(helics.__file__).parent / "install/bin/helics_broker"
POLICIES = """
import muster

class Echo(muster.Policy):
    def act(self, observation):
        return observation[:2]

class BatchEcho(muster.BatchPolicy):
    def act(self, observations):
        return observations[:, :2]
"""


def helics_ticks_per_second() -> float:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    broker = [str(BROKER), "--coretype=zmq", f"--federates={AGENTS + 1}", f"--port={port}"]
    broker += ["--local_interface=127.0.0.1", "--timeout=120s"]

    def federate(role: object) -> list[str]:
        return [sys.executable, str(FEDERATES), str(role), port, str(AGENTS), str(HELICS_TICKS)]

    with ExitStack() as stack:
        for words in (broker, *map(federate, range(AGENTS))):
            process = stack.enter_context(subprocess.Popen(words, stdout=subprocess.DEVNULL))
            stack.callback(process.kill)
        return float(timed(*federate("hub")).stdout.split()[-1])


def muster_ticks_per_second(policy: str, lanes: int, ticks: int) -> Callable[[], float]:
    """Times a run, less one of a single tick, which is all start-up."""

    def seconds(steps: int) -> float:
        words = (f"agents={AGENTS}", f"policy={policy}", f"trials={lanes}", f"rover.steps={steps}")
        return timed(MUSTER, "run", "rover", *words, "--lanes", lanes).seconds

    return lambda: ticks / (seconds(ticks + 1) - seconds(1))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "echo.py")
        file.write_text(POLICIES)
        ours = {
            "Muster, Python, 1 lane": (f"{file}:Echo", 1, 4000),
            "Muster, Python, 256 lanes, an instance for each": (f"{file}:Echo", 256, 500),
            "Muster, Python, 256 lanes as a batch": (f"{file}:BatchEcho", 256, 2000),
            "Muster, C++ (reactive), 1 lane": ("reactive", 1, 3000),
        }
        rivals = {
            "HELICS": helics_ticks_per_second,
            **{name: muster_ticks_per_second(*run) for name, run in ours.items()},
        }
        ticks = interleaved(rivals, rounds=3)
    rows: list[list[object]] = [["HELICS", ticks["HELICS"], ticks["HELICS"] * AGENTS, 1.0, ""]]
    for name, (_, lanes, _) in ours.items():
        ratio = ticks[name] * lanes / ticks["HELICS"]
        rows.append(
            [name, ticks[name], ticks[name] * lanes * AGENTS, ratio, 2 if lanes == 1 else 50]
        )
    print_table(
        f"Lock step with {AGENTS} processes, beside HELICS {helics.helicsGetVersion().split()[0]}",
        ["System", "ticks/s", "agent-steps/s", "Ratio", "Target"],
        rows,
    )


if __name__ == "__main__":
    main()
