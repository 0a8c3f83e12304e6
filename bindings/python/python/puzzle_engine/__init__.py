"""A generic puzzle and constraint solver that never claims what it has not proved.

>>> import puzzle_engine as pe
>>> pe.count({"puzzle": "queens", "size": 8}).count
92
"""

from ._arguments import Model, Options
from ._calls import (
    check,
    compare,
    count,
    example,
    explain,
    export,
    generate,
    hint,
    solutions,
    solve,
    verify,
)
from ._covers import exact_cover
from ._errors import Error, InputError, InputWarning, InternalError, StoppedError, UnsupportedError
from ._results import Comparison, Explanation, Result, Verdict, Verification

__all__ = [
    "Comparison",
    "Error",
    "Explanation",
    "InputError",
    "InputWarning",
    "InternalError",
    "Model",
    "Options",
    "Result",
    "StoppedError",
    "UnsupportedError",
    "Verdict",
    "Verification",
    "check",
    "compare",
    "count",
    "exact_cover",
    "example",
    "explain",
    "export",
    "generate",
    "hint",
    "solutions",
    "solve",
    "verify",
]
