from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api

PURPOSE = "add a reviewer's comment to a case"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("words", metavar="TEXT")
    parser.add_argument("--name", required=True, help="the reviewer's")
    parser.add_argument("--analysis", metavar="TITLE", help="default: the whole case")


def run(args: Namespace) -> None:
    api.comment(args.case, args.words, name=args.name, analysis=args.analysis)
