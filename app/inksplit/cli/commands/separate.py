from argparse import ArgumentParser, Namespace
from pathlib import Path

from inksplit import api
from inksplit.cli import options
from inksplit.cli.terminal import warn, watching
from inksplit.engine.kinds.separate import KIND, METHODS

PURPOSE = "remove an ink, or enhance a faded one"


def add(parser: ArgumentParser) -> None:
    masks = options.MASKS + "2 desired, 3 undesired; give it again for each further pass"
    parser.add_argument("--masks", type=Path, action="append", required=True, metavar="M", help=masks)
    parser.add_argument("--method", choices=METHODS, default="overlap", help="default: %(default)s")
    parser.add_argument("--only", choices=("desired", "unpainted"), help="keep only these inks")
    options.add_scan(parser)
    options.add_view(parser, KIND)
    options.add_levels(parser)
    options.add_saving(parser)
    add = parser.add_argument_group("cleaning, which looks at neighbouring pixels").add_argument
    add("--even-paper", type=int, default=0, metavar="PX", help="even out paper and lighting in this window")
    add("--denoise", type=float, default=0.0, metavar="PX", help="smooth colour noise over this radius")
    add("--fringes", action="store_true", help="realign red and blue with green")


def run(args: Namespace) -> None:
    settings = options.reading(args) | options.levels(args) | options.saving(args)
    settings |= {"method": args.method, "view": args.view, "only": args.only or ""}
    settings["cleaning"] = api.Cleaning(args.even_paper, args.denoise, args.fringes)
    with watching() as progress:
        result = api.separate(args.scan, args.masks, args.output, progress=progress, **settings)
    warn([*result.source.warnings, *result.warnings])
