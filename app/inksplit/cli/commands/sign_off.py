from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli.terminal import watching

PURPOSE = "verify a case and sign it off; any later change voids that"


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("--name", required=True, help="the reviewer's")
    parser.add_argument("--note", default="", metavar="TEXT", help="what was reviewed, and with what outcome")


def run(args: Namespace) -> None:
    with watching() as progress:
        signed = api.sign_off(args.case, name=args.name, note=args.note, progress=progress)
    print(f"Signed off. Fingerprint: {signed}")
