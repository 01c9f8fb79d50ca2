"""Helpers for tests that look into results folders."""

import json
import resource
import signal


def contents(folder):
    """What two equal runs must agree on."""
    summary = json.loads((folder / "summary.json").read_text())
    del summary["seconds"]
    return summary, {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def disk_of(size):
    """Options for `subprocess` under which no file can grow past `size` bytes."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit}


def write_map(path, block="@"):
    rows = [".......", f".{block}@.@@.", ".@@.@@.", "......."]
    path.write_text("type octile\nheight 4\nwidth 7\nmap\n" + "\n".join(rows) + "\n")
