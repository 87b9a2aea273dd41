import glob
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.basics import Cancelled
from inksplit.cli.terminal import warn, watching
from inksplit.engine.batch import CANCELLED
from inksplit.storage import exists

PURPOSE = "apply a case's inks to many pages"


def add(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("case", type=Path, metavar="CASE")
    add("scans", type=Path, nargs="+", metavar="SCAN")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add("--analysis", metavar="NAME", help="default: the first finished separation")
    add("--page", type=int, metavar="N", help="only this page of each scan")
    add("--profile", type=Path, metavar="P", help="the scans' own, where the case has another")


def _expanded(name: Path) -> list[Path]:
    """The files that * and ? stand for, which Windows' shells leave to the program. Brackets are literal."""
    matches = [] if exists(name) else glob.glob(str(name).replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, matches)) or [name]


def run(args: Namespace) -> int:
    scans = [path for name in args.scans for path in _expanded(name)]
    with watching() as progress:
        choices = {"analysis": args.analysis, "page": args.page, "profile": args.profile}
        manifest, outcomes = api.batch(args.case, scans, args.output, progress=progress, **choices)
    for outcome in outcomes:
        print(outcome, file=sys.stderr if outcome.error else sys.stdout)
    warn(f"{o.scan}, page {o.page}: {o.flag}." for o in outcomes if o.flag)
    print(f"Manifest: {manifest.name}")
    if any(outcome.error == CANCELLED for outcome in outcomes):
        raise Cancelled
    return int(any(outcome.error for outcome in outcomes))
