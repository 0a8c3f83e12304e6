"""Turns Python's values into what the extension module takes."""

import json
import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from ._errors import InputError

Model = Mapping[str, Any] | str | os.PathLike[str]
"""The fields of a model file, or the path of any file that the command line reads."""


class Options(TypedDict, total=False):
    """The keywords that every call takes, as the command line's flags of the same names."""

    format: str | None
    define: Mapping[str, Any] | None
    data: Mapping[str, Any] | None
    index: int | None
    backend: str | None
    time_limit: float | None
    memory_limit: int | str | None
    threads: int | None
    seed: int | None
    stats: bool


def _plain(value: Any) -> Any:
    """What JSON can hold of an array, a range or a number from NumPy."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"a model cannot hold a {type(value).__name__}")


def as_json(value: Any) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as cause:
        raise InputError(str(cause)) from None


def as_settings(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(key, as_json(value)) for key, value in values.items()]


def whole(name: str, value: Any, least: int) -> int | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Integral) or not least <= int(value) < 2**64:
        raise InputError(f"{name} must be a whole number from {least}, not {value!r}", field=name)
    return int(value)


def _name(keyword: str, value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InputError(f"{keyword} must be a name, not {value!r}", field=keyword)


def _bytes(size: int | str | None) -> int | None:
    if isinstance(size, str) and (
        parts := re.fullmatch(r"(\d+\.?\d*) *([KMGT]?)I?B?", size.upper())
    ):
        size = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " "))
    return whole("memory_limit", size, 1)


@dataclass
class Source:
    path: str
    text: str | None = None
    format: str | None = None
    settings: list[tuple[str, str]] = field(default_factory=list)
    index: int | None = None

    @classmethod
    def of(cls, model: Model, options: Options) -> "Source":
        if not isinstance(defined := options.get("define") or {}, Mapping):
            raise InputError(f"define must be a dict, not {defined!r}", field="define")
        if not isinstance(data := options.get("data") or {}, Mapping):
            raise InputError(f"data must be a dict, not {data!r}", field="data")
        defined = {**{f"data.{name}": value for name, value in data.items()}, **defined}
        settings, index = as_settings(defined), whole("index", options.get("index"), 0)
        if isinstance(model, Mapping):
            return cls("the dict", as_json(model), "json", settings, index)
        if not isinstance(model, str | os.PathLike):
            raise InputError(f"a model is a dict or a path, not a {type(model).__name__}")
        return cls(os.fspath(model), None, _name("format", options.get("format")), settings, index)


@dataclass
class Question:
    task: str
    limit: int | None = None
    shard: tuple[int, int] | None = None
    up_to_symmetry: bool = False
    why: bool = False
    proof: str | None = None

    def __post_init__(self) -> None:
        self.up_to_symmetry, self.why = bool(self.up_to_symmetry), bool(self.why)


class Limits:
    def __init__(self, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.backend = _name("backend", options.get("backend"))
        self.time_limit = seconds = options.get("time_limit")
        if seconds is not None and not (isinstance(seconds, numbers.Real) and seconds >= 0):
            raise InputError(f"time_limit must be seconds, not {seconds!r}", field="time_limit")
        self.memory_limit = _bytes(options.get("memory_limit"))
        self.threads = whole("threads", options.get("threads"), 1)
        self.seed = whole("seed", options.get("seed"), 0)
        self.stats = bool(options.get("stats"))
