import gzip
import json
import math
import os
import pickle
import signal
import threading
from itertools import islice
from pathlib import Path

import numpy as np
import puzzle_engine as pe
import pytest

QUEENS = {"puzzle": "queens", "size": 8}
ENDLESS = {"puzzle": "queens", "size": 30}


def test_a_result_has_its_fields_and_draws_itself():
    result = pe.solve({"puzzle": "toggle", "rows": np.int64(3), "cols": 3}, time_limit=5)
    assert (result.status, result.objective, result.bound) == ("optimal", 5, 5)
    assert result.solutions == [{"presses": [0, 2, 4, 6, 8]}] and result.reason is None
    assert result._repr_svg_().startswith("<svg") and str(result).startswith("5 presses")
    assert pe.solve(QUEENS, define={"size": 3}).reason


def test_counts_are_whole_numbers_of_any_size():
    assert pe.count(QUEENS).count == 92
    assert pe.count(QUEENS, up_to_symmetry=True).count == 12
    assert sum(pe.count(QUEENS, shard=(part, 3)).count for part in (1, 2, 3)) == 92
    assert pe.count({"puzzle": "sat", "variables": 20_000, "clauses": []}).count == 2**20_000


def test_a_limit_gives_what_is_known_and_no_count():
    result = pe.count(ENDLESS, time_limit=0.05, memory_limit="1G")
    assert (result.status, result.stopped, result.count) == ("unknown", "time-limit", None)


def test_solutions_are_lazy_and_a_cut_list_says_so():
    assert len({tuple(one["columns"]) for one in pe.solutions(QUEENS)}) == 92
    assert len(list(islice(pe.solutions(ENDLESS), 3))) == 3
    assert len(pe.solve(QUEENS, all=True, up_to_symmetry=True).solutions) == 12
    with pytest.raises(pe.StoppedError):
        list(pe.solutions(ENDLESS, time_limit=0.05))


def test_any_file_is_read_and_a_guess_is_a_warning(tmp_path):
    path = tmp_path / "clauses.gz"
    path.write_bytes(gzip.compress(b"p cnf 2 1\n1 2 0\n"))
    with pytest.warns(pe.InputWarning, match="cnf"):
        assert pe.count(path).count == 3
    assert pe.count(str(path), format="cnf").count == 3


def test_bad_input_is_a_value_error_with_its_place(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('{"puzzle": "queens",\n "size": "eight"}')
    with pytest.raises(ValueError, match="a.json: line 2") as caught:
        pe.solve(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, pe.InputError) and (error.line, error.field) == (2, "size")
    for options in ({"time_limit": -1}, {"threads": 0}, {"backend": "none"}, {"limit": 0}):
        with pytest.raises(pe.InputError):
            pe.solve(QUEENS, **options)
    for model in ({**QUEENS, "size": math.nan}, {**QUEENS, "size": object()}, 8, "absent"):
        with pytest.raises(pe.InputError):
            pe.solve(model)
    with pytest.raises(TypeError, match="timelimit"):
        pe.solve(QUEENS, timelimit=1)
    with pytest.raises(pe.UnsupportedError):
        pe.solve(QUEENS, backend="gauss")


def test_other_threads_run_meanwhile_and_ctrl_c_ends_a_solve():
    # A shell's background job starts with Ctrl-C ignored, and would count for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        pe.count(ENDLESS)
    assert pe.count(QUEENS).count == 92


def test_answers_are_judged_in_every_form():
    fillit = pe.generate("fillit", pieces=3, seed=1)
    result = pe.solve(fillit)
    assert all(pe.check(fillit, form).wanted for form in (result, result.solutions[0], str(result)))
    verdict = pe.check(QUEENS, {"columns": list(range(8))})
    assert not verdict and verdict.rule in str(verdict)


def test_hints_deals_examples_and_exports():
    assert pe.hint(pe.example("toggle")).objective == 5
    assert pe.generate("sudoku", seed=1) == pe.generate("sudoku", seed=1) != pe.generate("sudoku")
    assert json.loads(pe.export(QUEENS)) == QUEENS


def test_a_logic_puzzle_is_explained_from_its_clues_or_a_position():
    akari = pe.generate("akari", size=5, difficulty="easy", seed=1)
    told = pe.explain(akari)
    assert told.status == "solved" and told.steps[0]["text"] in str(told) and "<svg" in told.svg()
    solution = pe.solve(akari).solutions[0]
    assert all(solution["grid"][r][c] == v for step in told.steps for r, c, v in step["cells"])
    assert len(pe.explain(akari, position=solution).steps) < len(told.steps)
    assert pe.hint(akari).steps[0] == told.steps[0]
    wrong = {"grid": [[1] * 5] * 5}
    assert "mistake" in pe.hint(akari, position=wrong).reason


def test_a_comparison_has_every_backend_that_applies():
    comparison = pe.compare({**QUEENS, "size": 6}, count=True)
    assert comparison.agree and {run.count for run in comparison.runs.values()} == {4}
    assert {"auto", "bitset", "batsat"} <= comparison.runs.keys() - {"gauss"}


def test_an_exact_cover_is_lists_of_items_or_a_matrix():
    matrix = [[1, 0, 1], [0, 1, 0], [1, 1, 0]]
    for rows in (matrix, np.array(matrix, dtype=bool), [[1, "1"], ["a:b"], [1, "a:b"]]):
        assert pe.exact_cover(rows, all=True).solutions == [{"options": [0, 1]}]
    assert pe.exact_cover([[1, 0, 0], [0, 1, 0]]).status == "unsolvable"
    assert pe.exact_cover([[1, 0, 0], [0, 1, 0]], secondary=[2], count=True).count == 1
    with pytest.raises(pe.InputError, match="matrix="):
        pe.exact_cover([[0, 1], [1, 0]])


def test_the_manual_runs():
    page = Path(__file__).parents[3] / "docs" / "python.md"
    blocks = [block.split("```")[0] for block in page.read_text().split("```python\n")[1:]]
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102


def test_a_certificate_verifies_for_its_own_puzzle_alone(tmp_path):
    lights, proof = {"puzzle": "toggle", "rows": 5, "cols": 5}, tmp_path / "lights.proof"
    assert pe.solve(lights, proof=proof).proof == "basis"
    verification = pe.verify(lights, proof)
    assert verification and (verification.claim, verification.objective) == ("optimal", 15)
    moved = pe.verify(lights, str(proof), define={"cols": 6})
    assert not moved and moved.line == 4 and moved.flaw in str(moved)
    model = tmp_path / "lights.json"
    model.write_text(json.dumps(lights))
    with pytest.raises(pe.InputError, match="not written over"):
        pe.solve(model, proof=model)
    with pytest.raises(pe.InputError, match="line 1"):
        pe.verify(lights, model)


def test_a_result_can_be_pickled():
    result = pe.solve(QUEENS)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, str(copy), copy.svg()) == (result, str(result), result.svg())
    assert pe.check(QUEENS, copy)


def test_one_of_several_puzzles_is_chosen_by_its_index(tmp_path):
    path = tmp_path / "two.jsonl"
    path.write_text(json.dumps(QUEENS) + "\n" + json.dumps({**QUEENS, "size": 6}))
    assert [pe.count(path, index=index).count for index in (0, 1)] == [92, 4]
    for index in (None, 2):
        with pytest.raises(pe.InputError, match="index"):
            pe.count(path, index=index)


def test_a_matrix_without_rows_keeps_its_columns():
    assert pe.exact_cover(np.zeros((0, 3))).status == "unsolvable"


@pytest.mark.parametrize(
    "keywords", [{"define": ["size=4"]}, {"shard": (1,)}, {"backend": 3}, {"index": -1}], ids=str
)
def test_a_keyword_of_the_wrong_kind_is_refused(keywords):
    with pytest.raises(pe.InputError, match=next(iter(keywords))):
        pe.count(QUEENS, **keywords)


@pytest.mark.parametrize(
    ("rows", "keywords", "field"),
    [
        ({"ab": ["c"]}, {}, "rows"),
        (["van", "car"], {}, "rows[0]"),
        ([["a", "van"]], {"secondary": "van"}, "secondary"),
        ([["a"]], {"items": "ab"}, "items"),
    ],
)
def test_a_dict_or_a_string_is_never_taken_apart(rows, keywords, field):
    with pytest.raises(pe.InputError) as refusal:
        pe.exact_cover(rows, **keywords)
    assert refusal.value.field == field


def test_a_huge_count_has_a_repr():
    result = pe.count({"puzzle": "sat", "variables": 20_000, "clauses": []})
    assert result.count == 2**20_000 and "count=39802768403379665923" in repr(result)


def test_the_memory_of_a_listing_is_the_engines_alone():
    found, held = 0, []
    for _ in pe.solutions({**QUEENS, "size": 12}, memory_limit=50 << 20):
        found += 1
        held.append(b"x" * (100 << 20) if found == 1 else b"")
    assert found == 14_200


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_listing_refuses_to_go_on_after_a_fork():
    listing = pe.solutions({**QUEENS, "size": 10})
    next(listing)
    if (child := os.fork()) == 0:
        try:
            signal.alarm(10)
            list(listing)
        except pe.UnsupportedError:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0 and len(list(listing)) == 723


def test_data_sets_the_data_of_a_model():
    model = {"puzzle": "constraints", "variables": {"x": [1, "n"]}, "constraints": ["x > 1"]}
    assert pe.count(model, data={"n": 5}).count == 4


def test_a_warm_start_is_tried_first():
    model = pe.example("golomb-ruler")
    longest = pe.solve({**model, "minimise": None, "maximise": model["minimise"]})
    assert pe.solve({**model, "minimise": None}, warm_start=longest).solutions == longest.solutions
    assert pe.solve(model, warm_start=longest).objective == 17


def test_a_callback_hears_of_better_solutions_and_may_end_the_run():
    model, heard = pe.example("golomb-ruler"), []
    best = pe.solve(model, data={"n": 8}, on_solution=heard.append)
    lengths = [own["values"]["mark"][-1] for own in heard]
    assert len(lengths) > 1 and lengths == sorted(set(lengths), reverse=True)
    assert best.status == "optimal" and best.solutions == heard[-1:]
    with pytest.raises(ZeroDivisionError):
        pe.solve(model, on_solution=lambda _: 1 // 0)
