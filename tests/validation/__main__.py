"""Measure the methods, and write resources/rates.json and the tables of docs/validation.md.

Without --data only simulated pages are measured, and the figures from real ones stay as they are.
"""

import argparse
import sys
import time
from difflib import unified_diff
from importlib import import_module
from pathlib import Path

from inksplit.basics import Refusal
from inksplit.engine.rates import all_rates
from inksplit.repeatable import repeatable
from validation.folder import read_folder
from validation.publishing import MANUAL, RATES, publish, with_real_kept, with_tables

# Each part is a module of `benchmarks`, and takes real data from this subfolder of --data.
PARTS = {
    "removal": "pages",
    "comparison": "pens",
    "alignment": "pens",
    "calibration": "devices",
    "calibration_effect": None,
}


def arguments(words):
    parser = argparse.ArgumentParser("tests/validation/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default, all")
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="real data, as docs/validation.md lays out"
    )
    parser.add_argument("--quick", action="store_true", help="try it on a tenth of the simulated pages")
    aims = parser.add_mutually_exclusive_group()
    aims.add_argument(
        "--check", action="store_true", help="write nothing; fail if the manual's figures differ"
    )
    aims.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="write both files there instead")
    given = parser.parse_args(words)
    for part in set(given.parts) - set(PARTS):
        parser.error(f"there is no part called {part}; choose from {', '.join(PARTS)}")
    if given.quick and not given.output:
        parser.error("--quick figures are not the manual's; give -o FOLDER")
    return given


def measure(part, real, share):
    """The part's rates, by method. `real` is its data or None, and `share` scales the simulated pages."""
    print(f"Measuring {part}...", end=" ", flush=True)
    start = time.process_time()
    with repeatable():
        measured = import_module(f"validation.benchmarks.{part}").rates(real, share)
    print(f"{time.process_time() - start:.0f} s of processor time.")
    if real or not PARTS[part]:
        return measured
    print(f"  No {PARTS[part]} folder was given, so its figures were not measured again.")
    return {method: with_real_kept(method, rates) for method, rates in measured.items()}


def main(words=None):
    given = arguments(words)
    folder, rates = read_folder(given.data) if given.data else {}, dict(all_rates())
    for part in given.parts or PARTS:
        rates |= measure(part, folder.get(PARTS[part]), 0.1 if given.quick else 1)
    manual = MANUAL.read_text("utf-8")
    measured = with_tables(manual, rates)
    changes = list(
        unified_diff(manual.splitlines(), measured.splitlines(), "manual", "measured", n=0, lineterm="")
    )
    print("\n".join(changes) or "The figures are the manual's.")
    if given.check:
        return int(bool(changes))
    files = [given.output / file.name if given.output else file for file in (RATES, MANUAL)]
    publish(rates, measured, *files)
    print(f"Wrote {files[0]} and {files[1]}.")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Refusal as refusal:
        sys.exit(f"\n{refusal}")
