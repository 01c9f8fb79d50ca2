"""The user's functions that a scenario's [pettingzoo] table names."""

import difflib
import functools
import importlib
import os
import pkgutil
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from muster._core import InputError
from muster._loading import Code
from muster.pettingzoo._rows import entry_of


class KeyFault(InputError):
    """A mistake that belongs to one key of the table."""

    def __init__(self, key: str, text: str) -> None:
        super().__init__(text)
        self.key = f"pettingzoo.{key}"


def _advice(missing: str) -> str:
    """A family of environments drops a module when its version number rises."""
    package, _, name = missing.rpartition(".")
    folders = getattr(sys.modules.get(package), "__path__", [])
    beside = [module.name for module in pkgutil.iter_modules(folders)]
    if nearest := difflib.get_close_matches(name, beside, n=1):
        return f"did you mean {package}.{nearest[0]}?"
    return "install it, or name a file of your own as file.py:function"


class Maker:
    def __init__(self, table: Mapping[str, Any], code_of: Callable[[str], Code]) -> None:
        self.table = table
        self._code_of = functools.cache(code_of)
        self._make, self.code = self._function("env", table["env"])
        self.position, self.sight = (
            self._helper(key, table.get(key)) for key in ("position", "sight")
        )
        self.landmarks = {
            kind: self._helper(f"landmarks.{kind}", text)
            for kind, text in table.get("landmarks", {}).items()
        }
        if self.landmarks and not self.position:
            raise KeyFault("position", "pettingzoo.landmarks needs the agents' positions too")

    def _function(self, key: str, text: str) -> tuple[Any, AbstractContextManager[Any]]:
        place, _, name = text.rpartition(":")
        code: AbstractContextManager[Any] = nullcontext()
        if place.lower().endswith(".py"):
            code = self._code_of(re.sub("[.:]", "_", os.path.basename(place)[:-3]))
            module = code.execute()
        else:
            try:
                module = importlib.import_module(place)
            except ModuleNotFoundError as error:
                raise KeyFault(key, f"{error}; {_advice(error.name or place)}") from None
        function: Any = module
        for part in name.split("."):  # A method, such as Grid.position, serves too.
            function = getattr(function, part, None)
        if not callable(function):
            raise KeyFault(key, f"{place} has no function {name}")
        return function, code

    def _helper(self, key: str, text: str | None) -> Any:
        if text is None:
            return None
        function, code = self._function(key, text)

        def call(*arguments: Any) -> Any:
            with code:
                return function(*arguments)

        return call

    def make(self) -> Any:
        with self.code:
            env = self._make(**self.table.get("args", {}))
        if hasattr(env, "agent_iter"):
            raise KeyFault("env", "its agents take turns; name a parallel_env")
        if not getattr(env, "possible_agents", None):
            raise KeyFault("env", f"it returns {env!r}, which has no possible_agents")
        return env

    def describe(self, env: Any) -> list[dict[str, Any]]:
        """The value of `pettingzoo.agents`."""
        entries = []
        for name in env.possible_agents:
            with self.code:
                seen, done = env.observation_space(name), env.action_space(name)
            try:
                entries.append(entry_of(name, seen, done, self.table.get("idle")))
            except InputError:
                raise
            except ValueError as error:
                raise KeyFault("idle", f"for {name}, {error}") from None
        return entries
