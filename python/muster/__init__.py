"""Muster: teams of agents, one process each, in a world that limits who hears whom."""

import importlib
from typing import TYPE_CHECKING

from muster._core import VERSION as __version__
from muster._core import InputError, PolicyError, Settings

if TYPE_CHECKING:
    from muster.commands import RunError, run, sweep
    from muster.parallel import ParallelEnv, parallel_env
    from muster.per_agent import AgentVectorEnv
    from muster.policy import BatchCoordinator, BatchPolicy, Coordinator, Message, Policy
    from muster.results import Result, load
    from muster.vector import VectorEnv, vector_env
else:
    # Every agent's process imports this package, and most of them need little of it.
    _HOMES = {
        "commands": ["RunError", "run", "sweep"],
        "per_agent": ["AgentVectorEnv"],
        "results": ["Result", "load"],
        "parallel": ["ParallelEnv", "parallel_env"],
        "policy": ["BatchCoordinator", "BatchPolicy", "Coordinator", "Message", "Policy"],
        "vector": ["VectorEnv", "vector_env"],
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"muster.{home}"), name)
        raise AttributeError(f"module 'muster' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AgentVectorEnv",
    "BatchCoordinator",
    "BatchPolicy",
    "Coordinator",
    "InputError",
    "Message",
    "ParallelEnv",
    "Policy",
    "PolicyError",
    "Result",
    "RunError",
    "Settings",
    "VectorEnv",
    "__version__",
    "load",
    "parallel_env",
    "run",
    "sweep",
    "vector_env",
]
