"""What `inksplit` does when it is asked for a window and there is no display."""

import sys
import tempfile
from pathlib import Path

from inksplit.api import recompute
from inksplit.basics import Refusal, unwatched
from inksplit.case.export import write_result
from inksplit.case.file import load_case
from inksplit.case.samples import sample_case


def demonstrate(asked_for: Path | None) -> int:
    if asked_for:
        raise Refusal("There is no display for the window; use a command instead (see 'inksplit --help').")
    print("There is no display for the window, so a simulated sample is separated instead.", file=sys.stderr)
    result = recompute(load_case(sample_case("address")))
    output = Path(tempfile.mkdtemp(prefix="inksplit-")) / "address-separated.png"
    write_result(result, result.strips(unwatched), output)
    print(f"Scan:   {result.source.scan.path}\nResult: {output}")
    return 0
