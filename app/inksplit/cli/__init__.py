"""The command line."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    if "numpy" not in sys.modules:  # the process is InkSplit's own, and a third of a short run is start-up
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    from inksplit.basics import Cancelled, Refusal
    from inksplit.cli.arguments import parse

    args = parse(sys.argv[1:] if argv is None else list(argv))
    try:
        return args.run(args) or 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except MemoryError:
        print("There is not enough free memory; close other programs or crop the scan.", file=sys.stderr)
    except (Cancelled, KeyboardInterrupt):
        print("Cancelled.", file=sys.stderr)
        return 130
    return 1
