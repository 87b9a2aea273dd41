import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching
from inksplit.engine.kinds.compare import KIND

PURPOSE = "tell whether two entries differ in ink colour"


def add(parser: ArgumentParser) -> None:
    masks = options.MASKS + "2 entry A, 3 entry B, 4 a control"
    parser.add_argument("--masks", type=Path, required=True, metavar="M", help=masks)
    parser.add_argument(
        "--pooling", type=float, default=1.0, help="scales the picture's pooling along strokes"
    )
    parser.add_argument("--json", action="store_true", help="print the finding as JSON")
    options.add_scan(parser)
    options.add_view(parser, KIND)
    options.add_levels(parser)
    options.add_saving(parser)


def run(args: Namespace) -> None:
    settings = options.reading(args) | options.levels(args) | options.saving(args)
    settings |= {"pooling": args.pooling, "view": args.view}
    with watching() as progress:
        result = api.compare(args.scan, args.masks, args.output, progress=progress, **settings)
    warn(warnings := [*result.source.warnings, *result.warnings])
    print(json.dumps(result.comparison.summary() | {"warnings": warnings}) if args.json else result.statement)
