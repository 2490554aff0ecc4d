"""An exact spectral workbench for combinatorial Markov chains.

Every command of the program oddwalk is a function here, and its flags are keywords:

    r = oddwalk.analyze("jerrum-sinclair", graph=networkx.cycle_graph(5), fugacity=Fraction(1, 2))
    r.gap.status, float(r.gap), r.conductance.exact

oddwalk.list("commands") names the functions, and each has its own help().
"""

from collections.abc import Callable
from typing import Any

from . import _declarations, _functions
from ._display import Figure, Text
from ._errors import Error, InputError, Refused
from ._export import Transitions
from ._program import program
from ._quantity import Quantity
from ._result import Record, Result
from ._samples import Samples

_PUBLIC = (Error, Figure, InputError, Quantity, Record, Refused, Result, Samples, Text, Transitions, program)
for _public in _PUBLIC:
    _public.__module__ = __name__  # as help() and tracebacks show it


def _names() -> tuple[str, ...]:
    return (*(public.__name__ for public in _PUBLIC), *_declarations.load().commands)


def __getattr__(name: str) -> Callable[..., Any]:
    """Make a command's function when it is first used, so that importing the package runs nothing."""
    if name == "__all__":
        # A star import must not hide Python's own list.
        return tuple(public for public in _names() if public != "list")  # type: ignore[return-value]
    if name.startswith("_") or name not in _declarations.load().commands:
        raise AttributeError(f"module 'oddwalk' has no attribute {name!r}")
    function = _functions.function_of(_declarations.load().commands[name])
    globals()[name] = function
    return function


def __dir__() -> tuple[str, ...]:
    return _names()
