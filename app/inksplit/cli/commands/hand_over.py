from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api

PURPOSE = "write a read-only copy of a case for review, with its evidence inside"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="NEW.inksplit")
    parser.add_argument("--name", help="who hands it over; default: the case's examiner")


def run(args: Namespace) -> None:
    print(f"Fingerprint: {api.hand_over(args.case, args.output, name=args.name)}")
