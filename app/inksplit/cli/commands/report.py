from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from inksplit.cli.terminal import watching

PURPOSE = "write a case's report"


def add(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("case", type=Path, metavar="CASE")
    add("-o", "--output", type=Path, required=True, metavar="REPORT.pdf")
    add("--annex", action="store_true", help="add the formulae and numbers")
    add("--analysis", action="append", metavar="NAME", help="or its number; repeat for more; default: all")
    add = parser.add_argument_group("stationery, which defaults to what was last remembered").add_argument
    add("--paper", type=str.capitalize, choices=("A4", "Letter"))
    add("--laboratory", metavar="NAME")
    add("--address", action="append", metavar="LINE", help="repeat for more lines")
    add("--logo", metavar="PICTURE", help='"" for none')
    add("--remember", action="store_true", help="keep these for later reports, in the window too")


def run(args: Namespace) -> None:
    from inksplit.report import report
    from inksplit.report.choices import Stationery, read_logo, remember, remembered

    usual = remembered()
    given = {
        "name": args.laboratory,
        "details": args.address and "\n".join(args.address),
        "logo": None if args.logo is None else read_logo(args.logo) if args.logo else b"",
    }
    laboratory = replace(
        usual.laboratory, **{key: value for key, value in given.items() if value is not None}
    )
    paper = args.paper or usual.paper
    with watching() as progress:
        choices = {"annex": args.annex, "analyses": args.analysis, "paper": paper, "laboratory": laboratory}
        report(args.case, args.output, progress, **choices)
    if args.remember:
        remember(Stationery(laboratory, paper))
