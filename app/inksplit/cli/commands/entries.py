import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.basics import Refusal
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching

PURPOSE = "compare every pair among many entries, on any pages"
EACH = "give it once for all the scans, or once for each"


def add(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="SCAN MASKS",
        help="in the masks, each value from 2 is an entry",
    )
    add("-o", "--output", type=Path, metavar="TABLE.csv", help="a row for each pair")
    add("--json", action="store_true", help="print the pairs as JSON")
    add("--page", type=int, action="append", metavar="N", help=f"counted from 1; {EACH}")
    add("--profile", type=Path, action="append", metavar="P", help=f"a calibration profile; {EACH}")
    add("--ppi", type=float, metavar="N", help="a resolution that the files lack or have wrong")
    options.add_saving(parser)


def run(args: Namespace) -> None:
    if len(args.files) % 2:
        raise Refusal(f"{args.files[-1].name} has no masks; name each scan and then its masks.")
    settings = options.saving(args) | {"page": args.page or 1, "profile": args.profile, "ppi": args.ppi}
    with watching() as progress:
        result = api.entries(
            list(zip(args.files[::2], args.files[1::2])), args.output, progress=progress, **settings
        )
    warn(result.warnings)
    if args.json:
        print(json.dumps(result.summary() | {"warnings": result.warnings}))
        return
    for pair in () if args.output else result.pairs():
        print(
            pair["a"],
            pair["b"],
            pair["finding"] + (f": {pair['reason']}" if pair["reason"] else ""),
            sep="\t",
        )
    print(result.statement)
