import json
from argparse import ArgumentParser, Namespace

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching

PURPOSE = "write the upright page as 16-bit sRGB"
FACTS = ("format", "size", "bits", "dpi", "colour_space", "page", "pages", "sha256", "warnings")


def add(parser: ArgumentParser) -> None:
    options.add_scan(parser, captures=False)
    parser.add_argument("--json", action="store_true", help="print what was read as JSON")


def run(args: Namespace) -> None:
    with watching() as progress:
        scan = api.convert(args.scan, args.output, progress=progress, **options.reading(args))
    warn(scan.warnings)
    if args.json:
        print(json.dumps({name: getattr(scan, name) for name in FACTS}))
