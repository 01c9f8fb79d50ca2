"""Finds a policy's class, and the mistakes in it that show without playing."""

import difflib
import inspect
import os
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

from muster._core import InputError
from muster._loading import Code, Source
from muster.policy import BatchPolicy, Policy

Kind = type[Policy] | type[BatchPolicy]

_PATIENCE_SECONDS = 10


def find_class(code: Code, name: str) -> Kind:
    members = vars(code.execute())
    kinds = {
        name: member
        for name, member in members.items()
        if isinstance(member, type) and issubclass(member, Policy | BatchPolicy)
    }
    if name in kinds:
        kind: Kind = kinds[name]
        _check_call(kind, "__init__")
        check_method(kind, "act")
        return kind
    if name in members:
        raise InputError(f"{name} must be a class that derives from muster.Policy or the like")
    nearest = difflib.get_close_matches(name, kinds, n=1, cutoff=0)
    raise InputError(
        f"{code.main.path} has no class {name}"
        + "".join(f"; did you mean {near}?" for near in nearest)
    )


def check_role(kind: Kind, central: bool) -> None:
    if kind._central != central:
        raise InputError(
            f"{kind.__name__} has the wrong role. A coordinator must list muster.Coordinator "
            "among its bases, itself or through a class of the same file, and an agent's "
            "policy must list no base whose name ends in Coordinator"
        )


def _base_method(kind: Kind, name: str) -> Any:
    return getattr(Policy if issubclass(kind, Policy) else BatchPolicy, name)


def has_method(kind: Kind, name: str) -> bool:
    """Whether the class has its own version of this method of its base."""
    return getattr(kind, name) is not _base_method(kind, name)


def check_method(kind: Kind, name: str) -> None:
    _, *parameters = inspect.signature(_base_method(kind, name)).parameters
    if not has_method(kind, name):
        raise InputError(f"{kind.__name__} needs a method {_heading(name, *parameters)}")
    _check_call(kind, name, *parameters)


def _check_call(kind: Kind, name: str, *parameters: str) -> None:
    method: Any = inspect.getattr_static(kind, name)
    if not inspect.isfunction(method):
        return
    try:
        inspect.signature(method, follow_wrapped=False).bind("self", *parameters)
    except TypeError as error:
        hint = "; self.params holds the [params] table" if name == "__init__" else ""
        raise InputError(
            f"{kind.__name__} must accept the call {_heading(name, *parameters)}: {error}{hint}"
        ) from None
    if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
        raise InputError(f"{kind.__name__}.{name} must be a plain method, without async or yield")


def _heading(name: str, *parameters: str) -> str:
    return f"{name}({', '.join(['self', *parameters])})"


def main(file: str, name: str, role: str, methods: str, *files: str) -> NoReturn:
    """Prints what is wrong, if anything, for `check_python_policy` in the launcher."""
    verdict = os.fdopen(os.dup(1), "w", errors="backslashreplace")
    os.dup2(2, 1)
    paths = zip(files[::2], files[1::2], strict=True)
    code = Code({key: Source(path, Path(path).read_bytes()) for key, path in paths}, file)
    notice = f"[muster] still loading {code.main.path}; every agent will run all of its top level\n"
    timer = threading.Timer(_PATIENCE_SECONDS, sys.stderr.write, [notice])
    timer.daemon = True
    timer.start()
    try:
        kind = find_class(code, name)
        check_role(kind, role == "coordinator")
        for method in methods.split():
            check_method(kind, method)
    except InputError as error:
        verdict.write(str(error))
    verdict.close()
    os._exit(0)  # The file may have started threads.
