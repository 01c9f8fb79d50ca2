"""The `muster` command, with an interpreter for Python policies."""

import gc
import os
import signal
import sys

from muster import _core, _loading


def _fix_hash_seed() -> None:
    """The order of a set must not differ between runs. Only a new interpreter takes a new seed."""
    if not sys.flags.hash_randomization:
        return
    if sys.gettrace() or os.environ.get("PYTHONHASHSEED") == "0":
        # A debugger would lose us, and -E or -I would ignore the variable again.
        print("[muster] warning: start Python with PYTHONHASHSEED=0, or sets change their order")
        return
    os.execve(
        sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"}
    )


def _fork_workers() -> None:
    """Imports what every worker needs, but nothing of the user's. It returns in each worker."""
    import numpy.random

    from muster import _domains, _players  # noqa: F401

    _domains.addition(os.environ["MUSTER_DOMAIN"], "adapt")
    gc.freeze()  # Or each worker's collector would copy all the pages that they share.
    os.environ.update(_core.fork_workers(os.fork))
    del os.environ["MUSTER_FORKER_FOR"]
    numpy.random.seed()  # Python does the same for `random`.


def main() -> int:
    # Python's own handling of these would wait until the command has returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # Each agent is a process already; a thread pool in each would only fight for the cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # What a policy prints must stay out of the results, show at once, and survive its being killed.
    sys.stdout = sys.stderr
    _fix_hash_seed()
    _loading.Code.linger = True
    if sys.argv[1:2] == ["--check-policy"]:
        from muster import _vetting

        _vetting.main(*sys.argv[2:])
    if _core.is_forker():
        _fork_workers()
    native = os.path.join(os.path.dirname(__file__), "muster")
    return _core.main([os.fsencode(word) for word in sys.argv[1:]], native)


if __name__ == "__main__":
    sys.exit(main())
