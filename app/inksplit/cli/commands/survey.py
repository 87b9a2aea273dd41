from argparse import ArgumentParser, Namespace

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching
from inksplit.engine.kinds.survey import KIND

PURPOSE = "write a channel, component or stretch, with no masks"


def add(parser: ArgumentParser) -> None:
    options.add_scan(parser)
    options.add_view(parser, KIND)
    parser.add_argument("--region", type=options.region, metavar="L,T,R,B", help="scale to the colours here")


def run(args: Namespace) -> None:
    with watching() as progress:
        result = api.survey(
            args.scan,
            args.output,
            view=args.view,
            region=args.region,
            progress=progress,
            **options.reading(args),
        )
    warn(result.source.warnings)
