"""Prints the agent-steps per second of one `vector_env`, for any release of Muster.

Usage: vector_speed.py PACKAGE_FOLDER KEYWORDS_AS_JSON
"""

import json
import sys
import time
from typing import Any

import numpy as np

SECONDS = 0.7


def random_moves(lanes: int, agents: int, keywords: dict[str, Any]) -> Any:
    random = np.random.default_rng(1)
    actions: Any = random.uniform(-1, 1, (lanes, agents, 2)).astype(np.float32)
    if keywords.get("discrete"):
        actions = random.integers(5, 15, (lanes, agents))
    if size := keywords.get("message_size"):
        messages = random.uniform(-1, 1, (lanes, agents, size)).astype(np.float32)
        return {"action": actions, "message": messages}
    return actions


def measure(env: Any, keywords: dict[str, Any]) -> float:
    lanes, agents = env.lanes, len(env.agents)
    moves = random_moves(lanes, agents, keywords)
    env.reset(seed=1)
    env.step(moves)
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        env.step(moves)
        steps += 1
    return float(steps * lanes * agents / elapsed)


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    import muster

    given = json.loads(sys.argv[2])
    print(measure(muster.vector_env(**given), given))
