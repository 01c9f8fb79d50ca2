# ruff: noqa: F811
"""A host's workers are forks of one process, and are still strangers to each other."""

import json
import struct

import pytest
from conftest import BUILD
from processes import eventually
from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import ROVER

TELLER = """
    import ctypes, json, os, random, numpy as np

    # AT_RANDOM: bytes that the kernel draws at each exec, and that a fork keeps.
    libc = ctypes.CDLL(None)
    libc.getauxval.restype = ctypes.c_void_p
    exec_id = ctypes.string_at(libc.getauxval(25), 16).hex()
    name = os.environ.get("MUSTER_NAME")
    if name:
        facts = {"ticket": int(os.environ["MUSTER_TICKET"]), "exec": exec_id,
                 "pid": os.getpid(), "group": os.getpgid(0), "input": os.readlink("/dev/fd/0"),
                 "draws": [random.random(), np.random.random()]}
        with open(name + ".part", "w") as file:
            json.dump(facts, file)
        os.rename(name + ".part", name + ".json")

    class Teller(muster.Policy):
        def act(self, observation):
            return self.rng.random(2)
    """
WORDS = (*ROVER, "policy=mine.py:Teller")


def told(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.glob("rover_*.json"))]


def private_memory(pid):
    with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for span, rights, *_ in map(str.split, maps.readlines()):
            if rights.startswith("rw"):
                begin, end = (int(address, 16) for address in span.split("-"))
                memory.seek(begin)
                yield memory.read(end - begin)


def test_forks_share_no_ticket_and_no_random_stream(muster, write, folder):
    write(TELLER)
    run = muster.start("run", *WORDS, "rover.steps=15000", "--pace", 20)
    eventually(lambda: len(told(folder)) == 3)
    workers = told(folder)
    assert len({worker["exec"] for worker in workers}) == 1
    assert len({draw for worker in workers for draw in worker["draws"]}) == 6
    for slot, worker in enumerate(workers):
        process = run.worker(f"rover_{slot}")
        assert process.pid == worker["pid"] == worker["group"]
        assert process.parent() == run.find("agent", "--launched")
        assert worker["input"] == "/dev/null"
        process.suspend()
        memory = b"".join(private_memory(process.pid))
        for ticket in (other["ticket"] for other in workers):
            known = struct.pack("<Q", ticket) in memory or str(ticket).encode() in memory
            assert known == (ticket == worker["ticket"])


@pytest.mark.parametrize(
    "script",
    [
        '"$python" "$@"; exit',
        '[ "$MUSTER_FORKER_FOR" ] && kill -KILL $$; exec "$python" "$@"',
        'PYTHONPATH=threaded exec "$python" "$@"',
    ],
    ids=["a script between", "a forker that dies", "a library's thread"],
)
def test_workers_that_cannot_be_forked_start_one_by_one(
    muster, write, folder, in_process, monkeypatch, script
):
    write(TELLER)
    write(
        """
        import threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        """,
        "threaded/sitecustomize.py",
    )
    (folder / "python").write_text(f"#!/bin/sh\npython='{BUILD}/muster-python'\n{script}\n")
    (folder / "python").chmod(0o755)
    monkeypatch.setenv("MUSTER_PYTHON", str(folder / "python"))
    summary = muster.json("run", *WORDS)
    assert len({worker["exec"] for worker in told(folder)}) == 3
    assert (summary["digest"], summary["retries"]) == (in_process(*WORDS), 0)
