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


def random_actions(*shape: int) -> Any:
    return RNG.uniform(-1, 1, shape).astype(np.float32)


def world_alone(lanes: int) -> Rival:
    words = (lanes, "rover", f"agents={AGENTS}", f"trials={LANES}", f"rover.steps={STEPS}")
    return lambda: float(timed(BUILD / "bench/world_alone", *words).stdout)


def vector(scenario: str, lanes: int, threads: int, agents: int = AGENTS, **keys: Any) -> Rival:
    env = muster.vector_env(scenario, lanes=lanes, threads=threads, agents=agents, **keys)
    env.reset(seed=1)
    actions = random_actions(lanes, agents, 2)
    if keys.get("discrete"):
        actions = RNG.integers(5, 15, (lanes, agents))
    if size := keys.get("message_size"):
        actions = {"action": actions, "message": random_actions(lanes, agents, size)}
    return rate(lambda: env.step(actions), lanes * agents, threads)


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
            "vector_env, 1 thread": vector("rover", LANES, 1, rover=rover),
            "vector_env, 2 threads": vector("rover", LANES, 2, rover=rover),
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


def other_sizes() -> None:
    lossy = {"model": "radius", "range": 15, "loss": 0.2}
    rivals = {
        "8 rovers, 4 POIs, 256 lanes": vector("rover", LANES, 1, 8, rover={"pois": 4}),
        "30 rovers, 256 lanes, message_size=4, radius 15, loss 0.2": vector(
            "rover", LANES, 1, message_size=4, radio=lossy, rover={"steps": STEPS}
        ),
        "7 rovers, 19 lanes": vector("rover", 19, 1, 7),
        "30 rovers, 2,500 lanes": vector("rover", 2500, 1),
        "300 rovers, 64 lanes": vector("rover", 64, 1, 300),
        "30 rovers, 256 lanes, message_size=4": vector("rover", LANES, 1, message_size=4),
        "30 fighters, 256 lanes, discrete": vector("fire", LANES, 1, discrete=True),
        "30 walking fighters, 256 lanes": vector("fire", LANES, 1, fire={"setting": "walking"}),
    }
    rows = list(interleaved(rivals, ROUNDS).items())
    print_table("vector_env on other inputs, 1 thread", ["Input", "agent-steps/s"], rows)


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
    other_sizes()
    policies_as_processes()
