"""`inksplit` with no command: the window, or a demonstration where there is no display."""

import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from inksplit.basics import Refusal, unwatched


def _demonstrate() -> None:
    from inksplit.case.file import load_case
    from inksplit.case.samples import sample_case
    from inksplit.engine.export import write_result
    from inksplit.engine.kind import evaluate
    from inksplit.engine.sources import Sources

    print("There is no display for the window, so a simulated sample is separated instead.", file=sys.stderr)
    result = evaluate(load_case(sample_case("address")).works[0], Sources())
    output = Path(tempfile.mkdtemp(prefix="inksplit-")) / "address-separated.png"
    write_result(result, output, None, unwatched)
    print(f"Scan:   {result.source.scan.path}\nResult: {output}")


def run(args: Namespace) -> int:
    if sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        from inksplit.gui.launch import launch

        return launch(args.path)
    if args.path:
        raise Refusal("There is no display for the window; use a command instead (see 'inksplit --help').")
    _demonstrate()
    return 0
