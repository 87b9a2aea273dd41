from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit.cli.terminal import watching

PURPOSE = "write a case's report"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="REPORT.pdf")


def run(args: Namespace) -> None:
    from inksplit import report

    with watching() as progress:
        report.report(args.case, args.output, progress)
