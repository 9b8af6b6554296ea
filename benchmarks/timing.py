"""Measuring and printing times."""

import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def typical(work: Callable[[], object], runs: int = 3) -> float:
    return median(seconds(work) for _ in range(runs))


def report(name: str, value: float, unit: str = "s", note: str = "") -> None:
    shown = 1000 * value if unit == "ms" else value
    print(f"{name:52}{shown:10,.{0 if shown >= 100 or unit == 'ms' else 2}f} {unit:4}{note}", flush=True)
