"""OR-Tools' `cp_model`, without pandas: importing that takes longer than most tasks take to solve."""

import builtins
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

_NAME = "ortools.sat.python.cp_model"


class _Unused:
    """Stands for pandas' types in the annotations of the methods for series, which llmp never calls."""


def _import(name: str, *arguments: Any, **options: Any) -> object:
    if name == "pandas":
        return SimpleNamespace(Index=_Unused, Series=_Unused)
    return builtins.__import__(name, *arguments, **options)


def _private_copy() -> ModuleType:
    """It stays out of `sys.modules`, so a program that imports OR-Tools itself gets the whole of it."""
    if (spec := find_spec(_NAME)) and spec.loader:
        module = module_from_spec(spec)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        # A release that needs more of pandas is imported in the usual way.
        with suppress(AttributeError, TypeError):
            spec.loader.exec_module(module)
            return module
    return import_module(_NAME)


if TYPE_CHECKING:
    from ortools.sat.python import cp_model as cp_model
else:
    cp_model = _private_copy()
