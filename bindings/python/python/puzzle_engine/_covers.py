"""Exact covers from lists of items, or from a matrix."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _calls
from ._errors import InputError
from ._results import Result


def _listed(values: Any, field: str) -> list[Any]:
    """Refuses what Python would take apart into keys or letters."""
    if isinstance(values, Mapping):
        raise InputError(f"{field} is a dict: give its .values() or its .keys()", field=field)
    if isinstance(values, (str, bytes)):
        raise InputError(f"{field} is one string: put it in a list, or split it", field=field)
    return list(values)


def _is_matrix(rows: Any, lists: list[list[Any]]) -> bool:
    if hasattr(rows, "ndim"):
        return True
    is_binary = all(entry in (0, 1) for row in lists for entry in row)
    if not lists or not is_binary or len(set(map(len, lists))) > 1:
        return False
    if all(len(set(row)) == len(row) for row in lists):
        raise InputError("the rows could be items or a matrix: say matrix=True or matrix=False")
    return True


def _columns(row: list[Any], at: int, width: int) -> list[int]:
    if len(row) != width or any(entry not in (0, 1) for entry in row):
        raise InputError(f"row {at} is not {width} zeros and ones", field=f"rows[{at}]")
    return [column for column, entry in enumerate(row) if entry]


def exact_cover(
    rows: Iterable[Iterable[Any]],
    *,
    items: Iterable[Hashable] = (),
    secondary: Iterable[Hashable] = (),
    matrix: bool | None = None,
    count: bool = False,
    **options: Any,
) -> Result:
    """Chooses rows that have each item once. A solution's `options` are their indices.

    A row is a list of any hashable items, or of zeros and ones in a matrix, whose items are the
    numbers of its columns. `items` adds any that no row may have, and those in `secondary` are
    covered at most once. The other keywords are those of `solve`, or with `count` of `count`.
    """
    if hasattr(rows, "columns"):
        raise InputError("rows is a data frame: give its .to_numpy()", field="rows")
    lists = [_listed(row, f"rows[{at}]") for at, row in enumerate(_listed(rows, "rows"))]
    wanted = _listed(items, "items")
    if _is_matrix(rows, lists) if matrix is None else matrix:
        width = len(lists[0]) if lists else getattr(rows, "shape", [0])[-1]
        wanted += range(width)
        lists = [_columns(row, at, width) for at, row in enumerate(lists)]
    optional = dict.fromkeys(_listed(secondary, "secondary"))
    met = dict.fromkeys([*wanted, *optional, *(item for row in lists for item in row)])
    names = {item: str(item) for item in met}
    is_plain = all(name.isidentifier() or name.isdecimal() for name in names.values())
    if not is_plain or len({name.casefold() for name in names.values()}) < len(names):
        # Numbers keep apart the items that print alike, and leave no `:` to be taken for a colour.
        names = {item: f"{number} ({item})".replace(":", " ") for number, item in enumerate(met)}
    model = {
        "puzzle": "exact-cover",
        "items": [name for item, name in names.items() if item not in optional],
        "secondary": [names[item] for item in optional],
        "options": [[names[item] for item in row] for row in lists],
    }
    return _calls.count(model, **options) if count else _calls.solve(model, **options)
