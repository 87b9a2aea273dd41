import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli.terminal import watching

PURPOSE = "check a case's hashes and history, and recompute its results"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")


def run(args: Namespace) -> int:
    with watching() as progress:
        verification = api.verify(args.case, progress)
    print(*verification.checks, *verification.footnotes, sep="\n")
    print(verification.summary, file=sys.stdout if verification.passed else sys.stderr)
    return int(not verification.passed)
