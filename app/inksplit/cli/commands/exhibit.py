from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit.cli import options

PURPOSE = "write an exhibit: one saved in the case, or a before-and-after picture"


def add(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("case", type=Path, metavar="CASE")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .pdf, .tif or .png")
    add("--design", metavar="TITLE", help="an exhibit saved in the case, or its number")
    add("--analysis", metavar="NAME", help="default: the first that is finished")
    add("--page", type=int, metavar="N", help="of the case, counted from 1")
    add("--region", type=options.region, metavar="L,T,R,B", help="default: the analysis's crop")
    add("--caption", default="", metavar="TEXT")
    add("--paper", type=str.capitalize, choices=("A4", "Letter"), help="of a PDF")


def run(args: Namespace) -> None:
    from inksplit import report

    choices = {"analysis": args.analysis, "page": args.page, "region": args.region, "caption": args.caption}
    report.exhibit(args.case, args.output, design=args.design, paper=args.paper, **choices)
