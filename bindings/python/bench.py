"""Prints what a call costs beyond the engine's own time, for docs/performance.md."""

import statistics
import time

import puzzle_engine as pe

CALLS = 2000


def overhead(model: pe.Model) -> float:
    began = time.perf_counter()
    result = pe.solve(model)
    return time.perf_counter() - began - result.stats["seconds"]


if __name__ == "__main__":
    for name in ("queens", "sudoku", "colour-sort"):
        model = pe.example(name)
        median = statistics.median(overhead(model) for _ in range(CALLS))
        print(f"{name}: {1000 * median:.2f} ms")
