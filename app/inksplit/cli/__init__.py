"""The command line."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path


def _run(words: list[str]) -> int:
    from inksplit.basics import Cancelled, Refusal
    from inksplit.cli.arguments import parse

    try:
        args = parse(words)
        return args.run(args) or 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except OSError as error:
        subject = Path(str(error.filename)).name if error.filename else "A file"
        print(
            f"{subject} could not be used ({error.strerror}); check its name and permissions.",
            file=sys.stderr,
        )
    except MemoryError:
        print("There is not enough free memory; close other programs or crop the scan.", file=sys.stderr)
    except Cancelled:
        raise KeyboardInterrupt from None
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    if "numpy" not in sys.modules:  # the process is InkSplit's own, and a third of a short run is start-up
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # as in a Windows program with no console
            setattr(sys, stream, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show is no failure
    try:
        return _run(sys.argv[1:] if argv is None else list(argv))
    except KeyboardInterrupt:
        print("Cancelled.", file=sys.stderr)
        return 130
