"""The commands of the command line, as functions."""

from __future__ import annotations

import json
import os
import secrets
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from ._arguments import Limits, Model, Options, Question, Source, as_json, as_settings, whole
from ._errors import InputError, InputWarning, StoppedError, UnsupportedError
from ._results import Comparison, Explanation, Result, Snapshot, Verdict, Verification

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Seconds for each run of a comparison, and to find the square that a fillit's answer should be.
_USUAL_TIME_LIMIT = 10


def _warn(texts: Iterable[str], stacklevel: int) -> None:
    for text in texts:
        warnings.warn(text, InputWarning, stacklevel=stacklevel + 1)


def _ask(
    model: Model,
    question: Question,
    options: Options,
    on_solution: Callable[[Any], object] | None = None,
) -> Result:
    told = None if on_solution is None else lambda text: on_solution(json.loads(text))
    answer = _core.answer(Source.of(model, options), question, Limits(options), told)
    _warn(answer.warnings, 3)
    return Result._of(answer)


def solve(
    model: Model,
    *,
    all: bool = False,
    limit: int | None = None,
    unique: bool = False,
    up_to_symmetry: bool = False,
    why: bool = False,
    proof: str | os.PathLike[str] | None = None,
    warm_start: Result | Mapping[str, Any] | None = None,
    on_solution: Callable[[Any], object] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Finds one solution, the best where there is an objective; or `all`, or up to `limit`.

    `proof` is a file to which a certificate of "unsolvable" or "optimal" is written.
    `warm_start` is an earlier result or solution, whose values are tried first.
    `on_solution` is called with each solution as it is found, and so with each better one.
    """
    if warm_start is not None:
        start = (
            {"solutions": warm_start.solutions} if isinstance(warm_start, Result) else warm_start
        )
        options["define"] = {**(options.get("define") or {}), "warm_start": start}
    is_list = all or limit is not None
    if unique and is_list or up_to_symmetry and not (unique or is_list):
        raise InputError("give `unique`, or `all` or `limit`; `up_to_symmetry` needs one of them")
    task = "unique" if unique else "list" if is_list else "solve"
    path = None if proof is None else os.fspath(proof)
    question = Question(task, whole("limit", limit, 1), None, up_to_symmetry, why, path)
    return _ask(model, question, options, on_solution)


def count(
    model: Model,
    *,
    up_to_symmetry: bool = False,
    shard: tuple[int, int] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Counts the solutions without keeping them. `shard=(k, n)` counts part k, from 1, of n."""
    if shard is not None:
        parts = (
            [whole("shard", own, 1) or 0 for own in shard] if isinstance(shard, Iterable) else []
        )
        if up_to_symmetry or len(parts) != 2 or not parts[0] <= parts[1] < 2**32:
            raise InputError("a shard is (k, n) with k from 1 to n, and is not up to symmetry")
        shard = (parts[0], parts[1])
    return _ask(model, Question("count", None, shard, up_to_symmetry), options)


def _given(answer: Any) -> Source:
    if isinstance(answer, os.PathLike):
        return Source(os.fspath(answer), None, "json")
    text = answer.json() if isinstance(answer, Result) else answer
    return Source("answer", text if isinstance(text, str) else as_json(text), "json")


def hint(model: Model, *, position: Any = None, **options: Unpack[Options]) -> Result:
    """The next step of a best solution. `objective` is the number of steps left.

    `position` is a part-solved answer of a logic puzzle to start from.
    """
    if position is None:
        return _ask(model, Question("hint"), options)
    answer = _core.hint_from(Source.of(model, options), _given(position), Limits(options))
    _warn(answer.warnings, 2)
    return Result._of(answer)


def explain(model: Model, *, position: Any = None, **options: Unpack[Options]) -> Explanation:
    """Solves a logic puzzle step by step, from its clues or from a part-solved `position`."""
    start = None if position is None else _given(position)
    shown = Snapshot(*_core.explain(Source.of(model, options), start, Limits(options)))
    fields = json.loads(shown.json)
    _warn(fields.pop("warnings", []), 2)
    return Explanation(_shown=shown, **fields)


def solutions(
    model: Model,
    *,
    limit: int | None = None,
    up_to_symmetry: bool = False,
    **options: Unpack[Options],
) -> Generator[Any, None, None]:
    """Every solution as it is found. A list that a limit cuts short ends in `StoppedError`."""
    question = Question("list", whole("limit", limit, 1), None, up_to_symmetry)
    return _listed(Source.of(model, options), question, Limits(options))


def _listed(source: Source, question: Question, limits: Limits) -> Generator[Any, None, None]:
    stream = _core.stream(source, question, limits)
    while isinstance(step := stream.next(), str):
        yield json.loads(step)
    _warn(step.warnings, 2)
    if stop := Result._of(step).stopped:
        raise StoppedError(f"the list is not complete: {stop}")


def check(model: Model, answer: Any, **options: Unpack[Options]) -> Verdict:
    """Judges a result, a solution, a printed fillit or sudoku, or a `Path` to one of those."""
    options.setdefault("time_limit", _USUAL_TIME_LIMIT)
    fields, text = _core.check(Source.of(model, options), _given(answer), Limits(options))
    return Verdict(text=text, **json.loads(fields))


def verify(model: Model, proof: str | os.PathLike[str], **options: Unpack[Options]) -> Verification:
    """Checks the certificate in the file `proof`, as `solve` writes it, with no search."""
    fields, text = _core.verify(Source.of(model, options), os.fspath(proof), Limits(options))
    return Verification(text=text, **json.loads(fields))


def generate(
    puzzle: str,
    *,
    min_moves: int = 0,
    difficulty: Literal["easy", "medium", "hard"] | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """A random model that is solvable and not yet solved. Other keywords are its `-D` settings."""
    limits = Limits(
        {"seed": secrets.randbits(64) if seed is None else seed, "time_limit": time_limit}
    )
    fewest = whole("min_moves", min_moves, 0) or 0
    dealt = _core.generate(puzzle, as_settings(settings), fewest, difficulty, limits)
    return dict(json.loads(dealt))


def example(name: str) -> dict[str, Any]:
    """A built-in model. Every puzzle has one under its own name."""
    return dict(json.loads(_core.example(name, Limits({}))))


def export(model: Model, to: str = "json", **options: Unpack[Options]) -> str:
    """The puzzle as a model file or in its own text format, or its encoding for another solver."""
    text, notes = _core.export(Source.of(model, options), to, Limits(options))
    _warn(notes, 2)
    return text


def compare(
    model: Model,
    *,
    count: bool = False,
    backends: Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Runs each of `backends`, or the default and all that apply, one after another."""
    if "backend" in options or isinstance(backends, str):
        raise InputError("a comparison takes a list of names as `backends`", field="backends")
    if backends is None:
        known: Mapping[str, Any] = json.loads(_core.catalogue(Limits({})))
        backends = [backend["name"] for backend in known["backends"]] + ["auto"]
    options.setdefault("time_limit", _USUAL_TIME_LIMIT)
    source, question = Source.of(model, options), Question("count" if count else "solve")
    answers, refusal = {}, UnsupportedError("no backend was named")
    for name in backends:
        try:
            answers[name] = _core.answer(source, question, Limits({**options, "backend": name}))
        except UnsupportedError as error:
            refusal = error
    if not answers:
        raise refusal
    _warn(next(iter(answers.values())).warnings, 2)
    agree = all(one.agrees_with(other) for one, other in combinations(answers.values(), 2))
    return Comparison({name: Result._of(answer) for name, answer in answers.items()}, agree)
