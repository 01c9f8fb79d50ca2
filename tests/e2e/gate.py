"""Holds a run at a chosen tick, so that a test can act there without racing it."""

import contextlib
import fcntl
import json

from processes import eventually

SCRIPT = """
start=0
until mkdir "$1/start$start" 2>/dev/null; do start=$((start + 1)); done
exec flock --no-fork --shared "$1/lock$start" "$2" agent --worker "$MUSTER_NAME"
"""


class Gate:
    """Keeps chosen starts of agent 0 waiting. Start 0 is its first.

    Give `team` to the first command that the test starts, and plan kills of agent 0. The world
    waits at each `back` for the new process, with no deadline. `team` does not change the digest.
    """

    def __init__(self, program, starts=(1,)):
        self.program = program
        self.folder = program.folder / "gate"
        self.folder.mkdir()
        (self.folder / "agent.sh").write_text(SCRIPT)
        command = ["sh", self.folder / "agent.sh", self.folder, program.path]
        self.team = f"team=[{{agents=1, command={json.dumps(command, default=str)}}}]"
        self.locks = [(start, (self.folder / f"lock{start}").open("w")) for start in starts]
        for _, lock in self.locks:
            fcntl.flock(lock, fcntl.LOCK_EX)

    @contextlib.contextmanager
    def holding(self):
        """Waits for the next chosen start. The run stays there until the block ends."""
        start, lock = self.locks.pop(0)
        runs = self.program.started[:1]  # There is none if Slurm started it.
        reached = (self.folder / f"start{start}").exists
        with lock:
            eventually(
                lambda: reached() or any(run.process.poll() is not None for run in runs),
                seconds=240,
            )
            assert reached(), runs[0].finish()
            yield
