"""The engine as a CPMpy solver: `Engine(model).solve()`. It needs the extra `cpmpy`."""

import time
from importlib import metadata
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.variables import _BoolVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.solvers.utils import SolverLookup
from cpmpy.transformations.decompose_global import decompose_in_tree, decompose_objective
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list
from cpmpy.transformations.safening import no_partial_functions, safen_objective

from .. import StoppedError, solutions, solve
from ._writer import FUNCTIONS, GLOBALS, Writer

__all__ = ["Engine"]

_NAME = "puzzle-engine"
_PARTIAL = frozenset({"div", "mod", "element", "nd_element"})


class Engine(SolverInterface):
    """Solves a CPMpy model. Its calls take the keywords of `puzzle_engine.solve`."""

    supported_global_constraints = FUNCTIONS | GLOBALS
    supported_reified_global_constraints = FUNCTIONS

    def __init__(self, cpm_model: Any = None, subsolver: None = None) -> None:
        self._writer = Writer()
        self._constraints: list[str] = []
        self._objective: dict[str, str] = {}
        super().__init__(name=_NAME, cpm_model=cpm_model, subsolver=subsolver)

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str:
        return metadata.version("puzzle-engine")

    @property
    def native_model(self) -> dict[str, Any]:
        """The `constraints` model that is solved."""
        for variable in sorted(self.user_vars, key=lambda variable: variable.name):
            self._writer.name(variable)
        ranges = {name: [int(own.lb), int(own.ub)] for name, own in self._writer.variables.items()}
        fields = {"variables": ranges, "constraints": self._constraints}
        return {"puzzle": "constraints", **fields, **self._objective}

    def solver_var(self, cpm_var: Any) -> str:
        return self._writer.text(cpm_var)

    def add(self, cpm_expr: Any) -> "Engine":
        get_variables(cpm_expr, collect=self.user_vars)
        self._post(cpm_expr)
        return self

    def _post(self, constraints: Any) -> None:
        # A decomposition may move a function into a comparison, where no value would make only
        # that comparison false. So all are made total, even at the top.
        for constraint in no_partial_functions(toplevel_list(constraints), safen_toplevel=_PARTIAL):
            # A global that the engine cannot take as it is given is decomposed like any other.
            is_own = constraint.name in GLOBALS and not constraint.has_subexpr()
            if is_own and (texts := self._writer.alone(constraint)):
                self._constraints += texts
            else:
                parts = decompose_in_tree([constraint], FUNCTIONS, FUNCTIONS, csemap=self._csemap)
                self._constraints += map(self._writer.text, parts)

    def objective(self, expr: Any, minimize: bool) -> None:
        get_variables(expr, collect=self.user_vars)
        expr, safety = safen_objective(expr)
        expr, definitions = decompose_objective(expr, FUNCTIONS, FUNCTIONS, csemap=self._csemap)
        self._post(safety + definitions)
        self._objective = {"minimise" if minimize else "maximise": self._writer.text(expr)}

    def has_objective(self) -> bool:
        return bool(self._objective)

    def _assign(self, solution: Any) -> None:
        for variable in self.user_vars:
            value = solution["values"][self._writer.name(variable)] if solution else None
            is_truth = solution and isinstance(variable, _BoolVarImpl)
            variable._value = bool(value) if is_truth else value

    def _conclude(self, status: Any, began: float) -> None:
        self.cpm_status = SolverStatus(self.name)
        self.cpm_status.exitstatus = status
        self.cpm_status.runtime = self.cpm_status.solve_time = time.perf_counter() - began

    def solve(self, time_limit: float | None = None, **options: Any) -> bool:
        """Whether a solution was found. `status()` says what is proved."""
        began = time.perf_counter()
        result = solve(self.native_model, time_limit=time_limit, **options)
        statuses = {
            "optimal": ExitStatus.OPTIMAL,
            "unsolvable": ExitStatus.UNSATISFIABLE,
            "unknown": ExitStatus.UNKNOWN,
        }
        self._conclude(statuses.get(result.status, ExitStatus.FEASIBLE), began)
        self._assign(result.solutions[0] if result.solutions else None)
        self.objective_value_ = result.objective
        return bool(result.solutions)

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        **options: Any,
    ) -> int:
        """The number of solutions found. The status is optimal if they are all that there are."""
        if self.has_objective():
            raise NotSupportedError("the engine does not list the best solutions alone")
        if solution_limit is not None and solution_limit < 1:
            raise ValueError("solution_limit must be at least 1")
        began, model, found, is_whole = time.perf_counter(), self.native_model, 0, True
        shown = [self._writer.name(variable) for variable in self.user_vars]
        # The variables that a decomposition has added may differ where the user's do not.
        met: set[tuple[int, ...]] = set()
        self._assign(None)
        try:
            for solution in solutions(model, time_limit=time_limit, **options):
                if len(shown) < len(model["variables"]):
                    if (values := tuple(solution["values"][name] for name in shown)) in met:
                        continue
                    met.add(values)
                found += 1
                self._assign(solution)
                self.print_display(display)
                if found == solution_limit:
                    is_whole = False
                    break
        except StoppedError:
            is_whole = False
        if is_whole:
            self._conclude(ExitStatus.OPTIMAL if found else ExitStatus.UNSATISFIABLE, began)
        else:
            self._conclude(ExitStatus.FEASIBLE if found else ExitStatus.UNKNOWN, began)
        return found


# CPMpy has no other way to learn of a solver than by its list of them.
_solvers = [*SolverLookup.base_solvers(), (_NAME, Engine)]
SolverLookup.base_solvers = classmethod(lambda _: list(_solvers))
