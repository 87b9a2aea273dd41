"""Progress and warnings, which go to standard error."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from inksplit.basics import Cancelled, Progress


@contextmanager
def watching() -> Iterator[Progress]:
    """A percentage on a terminal. Ctrl+C or `kill` stops the job at its next step, so that it can tidy up."""
    interrupted: list[int] = []

    def show(share: float) -> None:
        if interrupted:
            raise Cancelled
        if sys.stderr.isatty():
            print(f"\r{share:4.0%}", end="", file=sys.stderr, flush=True)

    earlier = {
        each: signal.signal(each, lambda number, _: interrupted.append(number))
        for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield show
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
        if sys.stderr.isatty():
            print("\r    \r", end="", file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
