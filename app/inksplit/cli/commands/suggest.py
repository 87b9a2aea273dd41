from argparse import ArgumentParser, Namespace

from inksplit import api
from inksplit.cli import options

PURPOSE = "write masks for the paper and the main inks"


def add(parser: ArgumentParser) -> None:
    options.add_scan(parser, "a .png of labels")
    parser.add_argument("--region", type=options.region, metavar="L,T,R,B", help="look only here, in pixels")


def run(args: Namespace) -> None:
    api.suggest(args.scan, args.output, region=args.region, **options.reading(args))
