"""The engine as a CPMpy solver: `Engine(model).solve()`. It needs the extra `cpmpy`."""

import time
from importlib import metadata
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.utils import flatlist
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
        self._hint: dict[str, int] = {}
        self._refuted: tuple[dict[str, Any], list[Any], dict[str, Any]] | None = None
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
        hint = {"warm_start": {"values": self._hint}} if self._hint else {}
        return {"puzzle": "constraints", **fields, **self._objective, **hint}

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

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """Later searches try these values first. It replaces any earlier hint."""
        pairs = zip(flatlist(cpm_vars), flatlist(vals), strict=True)
        self._hint = {self._writer.name(own): int(value) for own, value in pairs}

    def get_core(self) -> list[Any]:
        """Some assumptions of the last call of `solve` that cannot all hold."""
        if self._refuted is None:
            raise ValueError(
                "there is a core only after `solve` has found that there is no solution"
            )
        model, assumed, options = self._refuted
        conflict = solve(model, why=True, **options).conflict
        if conflict is None:
            return assumed
        return [assumed[index] for index in conflict if index < len(assumed)]

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Any = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        """Whether a solution was found. `status()` says what is proved.

        The Booleans of `assumptions` hold for this call alone. `display` shows each better solution.
        """

        def show(solution: Any) -> None:
            self._assign(solution)
            self.print_display(display)

        began, assumed = time.perf_counter(), [] if assumptions is None else list(assumptions)
        get_variables(assumed, collect=self.user_vars)
        rules = [*map(self._writer.text, assumed), *self._constraints]
        model, options["time_limit"] = {**self.native_model, "constraints": rules}, time_limit
        result = solve(model, on_solution=None if display is None else show, **options)
        self._refuted = (model, assumed, options) if result.status == "unsolvable" else None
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
