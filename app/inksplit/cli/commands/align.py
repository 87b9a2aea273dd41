import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching
from inksplit.engine.captures import capture_in_words, capture_warnings, described

PURPOSE = "write another capture of a page at the scan's size and position"


def point(text: str) -> tuple[float, ...]:
    x, y, u, v = map(float, text.split(","))
    return x, y, u, v


def add(parser: ArgumentParser) -> None:
    parser.add_argument("scan", type=Path, metavar="SCAN")
    parser.add_argument("picture", type=Path, metavar="CAPTURE")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=options.PICTURE)
    parser.add_argument("--band", type=int, metavar="N", help="of a stack or cube, counted from 1")
    by_hand = "a place on the scan, then on the capture; two or more align it by hand"
    parser.add_argument("--point", type=point, action="append", default=[], metavar="X,Y,X,Y", help=by_hand)
    options.add_reading(parser, profile=False)
    parser.add_argument("--json", action="store_true", help="print the transform and its error as JSON")


def run(args: Namespace) -> None:
    with watching() as progress:
        capture = api.align(
            args.scan,
            args.picture,
            args.output,
            band=args.band,
            points=args.point,
            page=args.page,
            ppi=args.ppi,
            progress=progress,
        )
    warn(capture_warnings([capture]))
    print(json.dumps(described(capture)) if args.json else capture_in_words(capture))
