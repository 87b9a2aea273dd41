from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from inksplit import api
from inksplit.basics import Refusal
from inksplit.case.bench import POINTS, Annotation, Orientation, Scale, Shape
from inksplit.engine.measuring import from_ruler

PURPOSE = "turn, scale, annotate or measure a page of a case"


def _annotation(shape: Shape, text: str) -> Annotation:
    """Its points, and after them any words."""
    count = 2 * POINTS[shape]
    parts = text.split(",", count)
    try:
        numbers = list(map(float, parts[:count]))
        return Annotation(shape, tuple(zip(numbers[::2], numbers[1::2])), "".join(parts[count:]).strip())
    except (ValueError, Refusal) as error:
        raise ArgumentTypeError(f"give {POINTS[shape]} x,y in pixels, then any words") from error


def ruler(text: str) -> tuple[float, ...]:
    x0, y0, x1, y1, millimetres = map(float, text.split(","))
    return x0, y0, x1, y1, millimetres


def add(parser: ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE")
    parser.add_argument("--page", type=int, default=1, metavar="N", help="of the case, counted from 1")
    view = parser.add_argument_group("the view; any of these takes the place of all three")
    view.add_argument("--turn", type=float, metavar="DEGREES", help="clockwise")
    view.add_argument("--mirror", action="store_true", help="left to right, before the turn")
    view.add_argument("--invert", action="store_true")
    scale = parser.add_mutually_exclusive_group()
    scale.add_argument("--ppi", type=float, metavar="N", help="the page's resolution")
    scale.add_argument(
        "--ruler", type=ruler, metavar="X,Y,X,Y,MM", help="two points, and the distance between"
    )
    shapes = parser.add_argument_group("annotations; an arrow's head is last, and an angle's vertex first")
    for shape, count in POINTS.items():
        form = ",".join(["X,Y"] * count) + "[,WORDS]"
        shapes.add_argument(
            f"--{shape}", dest="shapes", type=partial(_annotation, shape), action="append", metavar=form
        )


def run(args: Namespace) -> None:
    turned = args.turn is not None or args.mirror or args.invert
    orientation = Orientation(args.turn or 0.0, args.mirror, args.invert) if turned else None
    scale = None if args.ppi is None else Scale(args.ppi)
    if args.ruler:
        scale = from_ruler((args.ruler[:2], args.ruler[2:4]), args.ruler[4])
    for line in api.annotate(
        args.case, args.shapes or (), page=args.page, orientation=orientation, scale=scale
    ):
        print(line)
