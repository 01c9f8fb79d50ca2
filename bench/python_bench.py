"""The Python environments beside the C++ world, JaxMARL and MPE, and Python policies as processes.

The peers' task is similar to the rover domain, not the same: `simple_spread` has collisions and
shows each agent every other.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import BUILD, ROOT, agent_steps_per_second, interleaved, print_table, timed

sys.path.insert(0, str(BUILD / "python"))

import muster  # noqa: E402

AGENTS = 30
LANES = 256
STEPS = 300  # Of a rover trial, so that every measurement includes new starts.
SECONDS = 0.7
ROUNDS = 3
RNG = np.random.default_rng(1)

Rival = Callable[[], float]


def rate(step: Callable[[], object], agent_steps: int, threads: int = 1) -> Rival:
    """For one core it counts CPU time, since JAX starts threads of its own."""
    clock = time.process_time if threads == 1 else time.perf_counter

    def measure() -> float:
        start = clock()
        count = 0
        while (elapsed := clock() - start) < SECONDS:
            step()
            count += 1
        return count * agent_steps / elapsed

    step()
    return measure


def world_alone(lanes: int) -> Rival:
    words = (lanes, "rover", f"agents={AGENTS}", f"trials={LANES}", f"rover.steps={STEPS}")
    return lambda: float(timed(BUILD / "bench/world_alone", *words).stdout)


def vector(threads: int) -> Rival:
    keys: dict[str, Any] = {"agents": AGENTS, "rover": {"steps": STEPS}}
    env = muster.vector_env("rover", lanes=LANES, threads=threads, **keys)
    env.reset(seed=1)
    actions = RNG.uniform(-1, 1, (LANES, AGENTS, 2)).astype(np.float32)
    return rate(lambda: env.step(actions), LANES * AGENTS, threads)


def jaxmarl_spread() -> Rival:
    import jax
    import jaxmarl

    env = jaxmarl.make(
        "MPE_simple_spread_v3", num_agents=AGENTS, num_landmarks=AGENTS, max_steps=STEPS
    )
    keys = jax.random.split(jax.random.key(1), LANES)
    _, state = jax.vmap(env.reset)(keys)
    actions = {agent: jax.numpy.asarray(RNG.integers(5, size=LANES)) for agent in env.agents}
    step_all = jax.jit(jax.vmap(env.step))

    def step() -> None:
        nonlocal state
        state = jax.block_until_ready(step_all(keys, state, actions))[1]

    return rate(step, LANES * AGENTS)


def parallel(env: Any) -> Rival:
    env.reset(seed=1)
    actions = {agent: env.action_space(agent).sample() for agent in env.agents}
    return rate(lambda: env.step(actions) if env.agents else env.reset(), AGENTS)


def compare_with_peers() -> None:
    from mpe2 import simple_spread_v4

    rover = {"steps": STEPS}
    spread = simple_spread_v4.parallel_env(N=AGENTS, max_cycles=STEPS, continuous_actions=True)
    speeds = interleaved(
        {
            "vector_env, 1 thread": vector(1),
            "vector_env, 2 threads": vector(2),
            "C++ world, 256 lanes at once": world_alone(LANES),
            "C++ world, 16 lanes at once": world_alone(16),
            "JaxMARL simple_spread": jaxmarl_spread(),
            "parallel_env": parallel(muster.parallel_env("rover", agents=AGENTS, rover=rover)),
            "MPE simple_spread": parallel(spread),
        },
        ROUNDS,
    )
    pairs = [
        ("vector_env, 1 thread", "C++ world, 256 lanes at once"),
        ("vector_env, 1 thread", "C++ world, 16 lanes at once"),
        ("vector_env, 1 thread", "JaxMARL simple_spread"),
        ("vector_env, 2 threads", "vector_env, 1 thread"),
        ("parallel_env", "MPE simple_spread"),
    ]
    print_table(
        f"Python environments, {AGENTS} rovers, {LANES} lanes (the peers' tasks are only similar)",
        ["Muster", "agent-steps/s", "Beside", "agent-steps/s", "Ratio"],
        [[a, speeds[a], b, speeds[b], speeds[a] / speeds[b]] for a, b in pairs],
    )


def policies_as_processes() -> None:
    runs = {
        "rover/spread.py:Spread": ("rover", "trials=256", "rover.steps=1000"),
        "fire/greedy.py:Greedy": ("fire", "trials=1000"),
        "fire/greedy.py:Dispatcher": ("fire", "trials=5000"),
    }
    rows = [
        [name, agent_steps_per_second(*words, f"policy={ROOT / 'examples' / name}")]
        for name, words in runs.items()
    ]
    print_table("Python policies as processes, with start-up", ["Example", "agent-steps/s"], rows)


if __name__ == "__main__":
    compare_with_peers()
    policies_as_processes()
