from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli.terminal import warn, watching

PURPOSE = "record a case afresh by today's methods, keeping its old records"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="NEW.inksplit")


def run(args: Namespace) -> None:
    with watching() as progress:
        unfinished = api.recompute(args.case, args.output, progress)
    warn(f"Today's method gives no result for “{title}”; open the case to see why." for title in unfinished)
