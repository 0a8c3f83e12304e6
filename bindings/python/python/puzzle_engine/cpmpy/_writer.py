"""CPMpy's expressions as those of a `constraints` model."""

from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal
from cpmpy.expressions.utils import flatlist, get_bounds, is_any_list, is_num
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl

FUNCTIONS = frozenset(
    {"min", "max", "abs", "mul", "div", "mod", "element", "xor", "ite", "indomain"}
)
"""The globals that may stand anywhere in an expression."""

GLOBALS = frozenset(
    {"alldifferent", "table", "regular", "circuit", "inverse", "gcc", "precedence"}
    | {"lex_less", "lex_lesseq", "no_overlap", "cumulative"}
    | {"no_overlap_optional", "cumulative_optional"}
)
"""Those that may only stand alone."""

_SIGNS = {"sub": "-", "mul": "*", "indomain": "in", "div": "//", "mod": "%"}


def _are_sizes(values: Any) -> bool:
    return all(get_bounds(value)[0] >= 0 for value in values)


class Writer:
    """Names each variable `v0`, `v1` and so on as it is met."""

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self._names: dict[str, str] = {}

    def name(self, variable: Any) -> str:
        name = self._names.setdefault(variable.name, f"v{len(self._names)}")
        self.variables.setdefault(name, variable)
        return name

    def text(self, node: Any) -> str:
        if isinstance(node, BoolVal):
            return str(bool(node.value()))
        if is_num(node):
            if node != int(node):
                raise NotSupportedError(f"only whole numbers are supported, not {node}")
            return f"({int(node)})" if node < 0 else str(int(node))
        if is_any_list(node):
            return f"[{', '.join(map(self.text, node))}]"
        if isinstance(node, NegBoolView):
            return f"(not {self.name(node._bv)})"
        if isinstance(node, _NumVarImpl):
            return self.name(node)
        return self._operation(node.name, list(node.args))

    def _operation(self, name: str, args: list[Any]) -> str:
        if name == "wsum":
            terms = (
                f"{self.text(weight)} * {self.text(term)}"
                for weight, term in zip(*args, strict=True)
            )
            return f"sum([{', '.join(terms)}])"
        texts = [self.text(arg) for arg in args]
        match name, texts:
            case ("==" | "!=" | "<" | "<=" | ">" | ">=", [a, b]):
                return f"({a} {name} {b})"
            case ("and" | "or" | "sum" | "min" | "max", _):
                function = {"and": "all", "or": "any"}.get(name, name)
                return f"{function}([{', '.join(texts)}])"
            case ("xor", _):
                return f"(sum([{', '.join(texts)}]) % 2 == 1)"
            case ("not" | "-" | "abs", [a]):
                return f"({name}({a}))"
            case ("->", [a, b]):
                return f"(not {a} or {b})"
            case ("sub" | "mul" | "indomain", [a, b]):
                return f"({a} {_SIGNS[name]} {b})"
            case ("ite", [test, then, otherwise]):
                return f"({then} if {test} else {otherwise})"
            case ("element", [entries, index]):
                return f"{entries}[{index}]"
            case ("div" | "mod", [a, b]) if all(get_bounds(arg)[0] >= 0 for arg in args):
                return f"({a} {_SIGNS[name]} {b})"
            # CPMpy rounds towards zero, and the engine down. The loop only names the operands.
            case ("div", [a, b]):
                sign = "(1 if (a < 0) == (b < 0) else -1)"
                return f"sum(abs(a) // abs(b) * {sign} for a, b in [[{a}, {b}]])"
            case ("mod", [a, b]):
                return f"sum(abs(a) % abs(b) * (-1 if a < 0 else 1) for a, b in [[{a}, {b}]])"
        raise NotSupportedError(f"the engine has no `{name}`")

    def alone(self, node: Any) -> list[str] | None:
        """The constraints for one of the `GLOBALS`, unless its arguments are beyond the engine's."""
        match node.name, list(node.args):
            case ("alldifferent", values):
                return [f"all_different({self.text(values)})"]
            case ("circuit", values):
                return [f"circuit({self.text(values)})"]
            case ("table", [values, rows]):
                return [f"table({self.text(values)}, {self.text(rows)})"]
            case ("regular", [values, moves, start, accepting]):
                return self._regular(values, moves, start, accepting)
            case ("inverse", [forward, backward]):
                return [f"inverse({self.text(forward)}, {self.text(backward)})"]
            case ("precedence", [values, order]) if all(map(is_num, order)):
                return [f"value_precede({self.text(values)}, {self.text(order)})"]
            case ("lex_less" | "lex_lesseq", [a, b]):
                return [f"{self.text(a)} {'<' if node.name == 'lex_less' else '<='} {self.text(b)}"]
            case ("gcc", [values, listed, counts]) if all(map(is_num, listed)):
                parts = [self.text(own) for own in (values, listed, counts)]
                closed = [f"all(own in {parts[1]} for own in {parts[0]})"] if node.closed else []
                return [f"global_cardinality({', '.join(parts)})", *closed]
            case ("no_overlap" | "cumulative", parts):
                return self._tasks(node.name, parts, None)
            case ("no_overlap_optional" | "cumulative_optional", [*parts, present]):
                return self._tasks(node.name.removesuffix("_optional"), parts, present)
        return None

    def _regular(self, values: Any, moves: Any, start: Any, accepting: Any) -> list[str] | None:
        numbers = {start: 0}

        def number(state: Any) -> int:
            return numbers.setdefault(state, len(numbers))

        rows = [[number(source), value, number(target)] for source, value, target in moves]
        if len({(source, value) for source, value, _ in rows}) < len(rows):
            return None
        ends = [number(state) for state in accepting]
        return [f"regular({self.text(values)}, {self.text(rows)}, 0, {self.text(ends)})"]

    def _tasks(self, name: str, parts: list[Any], present: Any) -> list[str] | None:
        usage = parts[-2:] if name == "cumulative" else []
        starts, durations, *ends = parts[: len(parts) - len(usage)]
        if not _are_sizes(flatlist([durations, usage])):
            return None
        flags = [1] * len(starts) if present is None else present
        sizes = zip(durations, flags, strict=True)
        lengths = ", ".join(f"{self.text(own)} * {self.text(flag)}" for own, flag in sizes)
        arguments = ", ".join([self.text(starts), f"[{lengths}]", *map(self.text, usage)])
        tasks = zip(flags, starts, durations, ends[0], strict=True) if ends else ()
        endings = ("not {} or {} + {} == {}".format(*map(self.text, task)) for task in tasks)
        return [f"{name}({arguments})", *endings]
