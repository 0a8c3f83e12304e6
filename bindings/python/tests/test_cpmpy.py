from itertools import product

import cpmpy as cp
import pytest
from cpmpy.solvers.solver_interface import ExitStatus
from cpmpy.transformations.get_variables import get_variables
from puzzle_engine.cpmpy import Engine

x = cp.intvar(-2, 2, shape=3, name="x")
n = cp.intvar(0, 3, shape=4, name="n")
b = cp.boolvar(shape=3, name="b")
MOVES = [("a", 0, "a"), ("a", 1, "b"), ("b", 0, "a"), ("b", 2, "b")]
OWN = {
    "all_different": cp.AllDifferent(x),
    "circuit": cp.Circuit(n),
    "table": cp.Table(x[:2], [[-1, 2], [0, 0], [5, 5]]),
    "regular": cp.Regular(n, MOVES, "a", ["b"]),
    "no_overlap": cp.NoOverlap(n[:2], [1, 2], n[2:]),
    "cumulative": cp.Cumulative(n[:3], [1, 2, 2], demand=[1, 2, 1], capacity=2),
    "inverse": cp.Inverse(n[:2], n[2:]),
    "value_precede": cp.Precedence(n, [2, 0, 1]),
    "global_cardinality": cp.GlobalCardinalityCount(x, [0, 2], n[:2]),
}
OTHERS = [
    x[0] // x[1] == x[2],
    x[0] % x[1] == x[2],
    (x[0] // x[1] == 1) | b[0],
    ~(x[0] % x[1] == -1),
    x[0] * x[1] - 2 * x[2] + b[0] >= abs(x[1]),
    -x[0] == cp.max(x[1], cp.min(x[2], 1)),
    x[0] ** 2 == n[0],
    n[x[0]] == 2,
    (n[x[0]] == 2).implies(~b[1]),
    cp.Xor(b) == (x[0] > 0),
    cp.IfThenElse(b[0], x[0] == 1, b[1]),
    cp.InDomain(x[0] + x[1], [-3, 1]) != b[0],
    cp.AllDifferent(x[0] + 1, x[1], 2),
    cp.AllDifferent(x) | b[0],
    ~cp.Circuit(n),
    cp.NoOverlap(n[:2], n[2:]),
    cp.Count(x, 1) + cp.NValue(x) == 3,
    cp.NoOverlap(n[:2], x[:2]),
    cp.Cumulative(n[:2], [n[2], 2], demand=[2, n[3]], capacity=3),
    cp.NoOverlapOptional(n[:2], [2, 1], n[2:], is_present=b[:2]),
    cp.CumulativeOptional(n[:2], [2, n[2]], demand=[2, 1], capacity=2, is_present=b[:2]),
    cp.GlobalCardinalityCount(x, [0, 2], n[:2], closed=True),
    cp.LexLessEq(x[:2], n[:2]),
    cp.LexLess(x[:2], n[:2]),
    cp.Count([cp.cpm_array([1, 2])[n[0]], n[1]], 1) == 0,
    cp.Count([6 // n[0], n[1]], 3) == 0,
    (x[0] * 3 + 1) % 4 % 2 == x[1] // 2,
    n[0] % n[1] == n[2] // 2,
    b[0],
    b[0] & cp.BoolVal(False),
]


def brute_force(constraint):
    variables = get_variables(constraint)
    for values in product(*(range(own.lb, own.ub + 1) for own in variables)):
        for variable, value in zip(variables, values, strict=True):
            variable._value = bool(value) if variable.is_bool() else value
        if cp.expressions.utils.argval(constraint):
            yield values


@pytest.mark.parametrize("constraint", [*OWN.values(), *OTHERS], ids=str)
def test_the_solutions_are_those_that_cpmpy_evaluates_as_true(constraint):
    found, variables = [], get_variables(constraint)
    solver = Engine(cp.Model(constraint))
    solver.solveAll(display=lambda: found.append(tuple(own.value() for own in variables)))
    assert sorted(found) == list(brute_force(constraint))
    assert solver.status().exitstatus == (ExitStatus.OPTIMAL if found else ExitStatus.UNSATISFIABLE)


@pytest.mark.parametrize("name", OWN)
def test_our_globals_are_passed_on_whole(name):
    assert Engine(cp.Model(OWN[name])).native_model["constraints"][0].startswith(f"{name}(")


def test_objectives_have_either_direction_and_constraints_can_be_added():
    solver = Engine(cp.Model(cp.AllDifferent(x), maximize=3 * x[0] - x[1] + cp.Count(x, 0)))
    assert solver.solve() and solver.objective_value() == 9 and list(x.value()) == [2, -2, 0]
    assert solver.status().exitstatus == ExitStatus.OPTIMAL
    solver.minimize(cp.sum(x))
    assert solver.solve() and solver.objective_value() == -3
    solver += x[0] == x[1]
    assert not solver.solve() and x[0].value() is None


def test_a_list_that_is_cut_is_not_called_complete():
    solver = Engine(cp.Model(cp.AllDifferent(n)))
    assert solver.solveAll(solution_limit=5) == 5
    assert solver.status().exitstatus == ExitStatus.FEASIBLE


def test_nested_divisions_are_written_once():
    nested = x[0]
    for _ in range(18):
        nested = (nested * 3 + 1) % 7
    assert len(str(Engine(cp.Model(nested == 1)).native_model)) < 5000


def test_cpmpy_knows_the_solver_by_name():
    x = cp.intvar(1, 3, shape=3)
    model = cp.Model(cp.AllDifferent(x))
    assert "puzzle-engine" in cp.SolverLookup.solvernames()
    assert model.solve(solver="puzzle-engine") and sorted(x.value()) == [1, 2, 3]
    assert model.solveAll(solver="puzzle-engine") == 6


def test_assumptions_hold_for_one_call_and_give_a_core():
    solver = Engine(cp.Model(b[0].implies(x[0] > 0), b[1].implies(x[1] > 0), b[2] | (x[0] < 0)))
    assert not solver.solve(assumptions=[b[0], b[1], ~b[2]])
    assert list(map(str, solver.get_core())) == [str(b[0]), str(~b[2])]
    assert solver.solve(assumptions=[~b[2]]) and x[0].value() < 0
    with pytest.raises(ValueError):
        solver.get_core()


@pytest.mark.parametrize("hint", [[3, 1, 2, 0], [3, 2, 1, 0]])
def test_a_hint_that_is_optimal_is_displayed_and_kept(hint):
    solver, shown = Engine(cp.Model(cp.AllDifferent(n), maximize=4 * n[0] - n[3])), []
    solver.solution_hint(n, hint)
    assert solver.solve(display=lambda: shown.append(list(n.value())))
    assert shown == [hint] and list(n.value()) == hint
