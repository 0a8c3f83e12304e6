"""What the engine answers."""

import json
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any, Literal

from . import _core

Status = Literal["optimal", "solved", "unsolvable", "feasible", "unknown"]


@dataclass(frozen=True)
class Snapshot:
    """What is left of the engine's own report once it is copied or pickled."""

    json: str
    _text: str
    _svg: str | None

    def text(self) -> str:
        return self._text

    def svg(self) -> str | None:
        return self._svg


@dataclass(frozen=True, repr=False)
class Result:
    """The fields of a result, as `--json` prints them. One that does not apply is `None`."""

    puzzle: str
    status: Status
    _answer: _core.Answer | Snapshot = field(repr=False, compare=False)
    solutions: list[Any] = field(default_factory=list)
    objective: int | None = None
    bound: int | None = None
    count: int | None = None
    at_least: int | None = None
    unique: bool | None = None
    reason: str | None = None
    conflict: list[int] | None = None
    conflict_cases: list[str] | None = None
    steps: list[dict[str, Any]] | None = None
    proof: str | None = None
    stopped: str | None = None
    backend: str | None = None
    stats: dict[str, float] = field(default_factory=dict, compare=False)
    warnings: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def _of(cls, answer: _core.Answer) -> "Result":
        given = json.loads(answer.json)
        for name in {"count", "at_least"} & given.keys():
            # `int` refuses a string of very many digits.
            given[name] = int(Decimal(given[name]))
        return cls(_answer=answer, **{name: given[name] for name in _NAMES & given.keys()})

    def json(self) -> str:
        """The whole result as the command line prints it, which `engine merge` takes."""
        return self._answer.json

    def svg(self) -> str | None:
        """The first few solutions as an SVG document, if the puzzle has a picture."""
        return self._answer.svg()

    def __str__(self) -> str:
        return self._answer.text()

    def __repr__(self) -> str:
        def shown(value: Any) -> str:
            # `repr` refuses an `int` of very many digits.
            return str(Decimal(value)) if type(value) is int else repr(value)

        names = (own.name for own in fields(self) if own.repr)
        return f"Result({', '.join(f'{name}={shown(getattr(self, name))}' for name in names)})"

    def _repr_svg_(self) -> str | None:
        return self.svg()


_NAMES = {own.name for own in fields(Result)}


@dataclass(frozen=True)
class Explanation:
    """The steps by which a person would solve a puzzle, as `explain --json` prints them."""

    puzzle: str
    status: Status
    steps: list[dict[str, Any]]
    _shown: Snapshot = field(repr=False, compare=False)
    unique: bool | None = None
    difficulty: float | None = None
    reason: str | None = None
    stopped: str | None = None

    def svg(self) -> str | None:
        """The steps as numbered pictures in an SVG document, if the puzzle has a picture."""
        return self._shown.svg()

    def __str__(self) -> str:
        return self._shown.text()


@dataclass(frozen=True)
class _Judgement:
    puzzle: str
    valid: bool
    text: str = field(repr=False)
    objective: int | None = None

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Verdict(_Judgement):
    """Whether an answer keeps the rules. It is true if the answer does."""

    rule: str | None = None
    wanted: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Verification(_Judgement):
    """Whether a certificate proves its `claim`. If not, the step on `line` fails for its `flaw`."""

    claim: Status
    line: int | None = None
    flaw: str | None = None


@dataclass(frozen=True)
class Comparison:
    """The result of each backend that applies, by name, and whether they can all be right."""

    runs: dict[str, Result]
    agree: bool

    def __str__(self) -> str:
        row = "{:14} {:11} {:9.4f} s".format
        return "\n".join(
            row(name, run.status, run.stats["seconds"]) for name, run in self.runs.items()
        )
