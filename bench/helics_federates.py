"""The HELICS side of helics_bench.py: `hub PORT AGENTS TICKS` or `AGENT PORT AGENTS TICKS`.

In each tick the hub sends every agent 36 bytes, the size of a rover's observation and reward, and
gets 8 back. The set-up follows the HELICS user guide on timing: a period, `uninterruptible`,
`wait_for_current_time_update` on the hub, and values, which link two federates
directly. The hub checks every answer, so a federation that ran ahead of its data would fail.
"""

import struct
import sys
import time
from typing import Any

import helics as h

OBSERVATION = struct.Struct("<I32x")
ACTION = struct.Struct("<I4x")


def join(name: str, port: str, flags: str = "") -> Any:
    options = (
        f"--coretype=zmq --broker_address=127.0.0.1 --brokerport={port} "
        f"--local_interface=127.0.0.1 --period=1 --flags=uninterruptible{flags} --timeout=120s"
    )
    info = h.helicsCreateFederateInfo()
    h.helicsFederateInfoLoadFromString(info, options)
    return h.helicsCreateValueFederate(name, info)


def link(federate: Any, publishes: str, reads: str) -> tuple[Any, Any]:
    return (
        h.helicsFederateRegisterGlobalPublication(federate, publishes, h.HELICS_DATA_TYPE_RAW),
        h.helicsFederateRegisterSubscription(federate, reads),
    )


def run_hub(port: str, agents: int, ticks: int) -> None:
    """Prints the ticks per second, without the start-up."""
    federate = join("hub", port, ",wait_for_current_time_update")
    links = [link(federate, f"observation{agent}", f"action{agent}") for agent in range(agents)]
    h.helicsFederateEnterExecutingMode(federate)
    start = time.perf_counter()
    for tick in range(1, ticks + 1):
        for observation, _ in links:
            h.helicsPublicationPublishBytes(observation, OBSERVATION.pack(tick))
        h.helicsFederateRequestTime(federate, tick)
        for _, action in links:
            if ACTION.unpack(h.helicsInputGetBytes(action)) != (tick,):
                sys.exit(f"a stale answer at tick {tick}")
    print(ticks / (time.perf_counter() - start))
    h.helicsFederateDisconnect(federate)


def run_agent(agent: str, port: str, ticks: int) -> None:
    federate = join(f"agent{agent}", port)
    action, observation = link(federate, f"action{agent}", f"observation{agent}")
    h.helicsFederateEnterExecutingMode(federate)
    for tick in range(1, ticks + 1):
        h.helicsFederateRequestTime(federate, tick)
        (seen,) = OBSERVATION.unpack(h.helicsInputGetBytes(observation))
        h.helicsPublicationPublishBytes(action, ACTION.pack(seen))
    h.helicsFederateDisconnect(federate)


if __name__ == "__main__":
    role, port, agents, ticks = sys.argv[1:]
    if role == "hub":
        run_hub(port, int(agents), int(ticks))
    else:
        run_agent(role, port, int(ticks))
    h.helicsCloseLibrary()
