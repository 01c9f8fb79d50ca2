"""What a domain may add in Python. It needs none of it: its spaces come from its registration.

The module `muster.<domain>._env` may define:

    draw(settings, state)    the picture that `render()` returns
    adapt(kind, settings)    the class that plays in place of a user's policy class
    ParallelEnv              the class that `parallel_env` makes
"""

import importlib
from typing import Any


def addition(domain: str, name: str) -> Any:
    """None if the domain adds nothing of that name."""
    module = f"muster.{domain}._env"
    try:
        return getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if not module.startswith(str(error.name)):
            raise
        return None
