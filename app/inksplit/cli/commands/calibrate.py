import argparse
import json
import sys
from pathlib import Path

from inksplit import storage
from inksplit.profiles.build import calibrate
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.profile import save_profile, spread, summary

PURPOSE = "build a scanner or camera profile from a chart"


def _corners(text: str) -> list[float]:
    try:
        numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise argparse.ArgumentTypeError("give eight numbers, x,y for each of the four corners")
    return numbers


def add(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("picture", metavar="CHART", type=Path, nargs="?", help="a picture of a ColorChecker or an IT8")
    add("--patches", metavar="RGB.csv", type=Path, help="in place of a picture: id,R,G,B on 0-255")
    add("--reference", metavar="REF", type=Path, help="CSV or CGATS; a ColorChecker's values are built in")
    add("-o", "--output", metavar="PROFILE.json", type=Path, required=True, help="the profile to write")
    add("--json", action="store_true", help="print the result as JSON")
    add("--chart", choices=("colorchecker", "it8"), help="the kind of chart in the picture")
    add("--corners", metavar="x,y,x,y,x,y,x,y", type=_corners, help="outer corners of the block of patches")
    add("--page", metavar="N", type=int, default=1, help="the page that shows the chart, from 1")
    add("--edition", choices=("after-2014", "before-2014"), help="of a ColorChecker (default: better fit)")
    add(
        "--model",
        choices=("auto", "kernel", "matrix", "polynomial"),
        default="auto",
        help="auto takes kernel or matrix by held-out error; polynomial is that of Jetsu et al.",
    )
    add("--terms", type=int, choices=(3, 10, 20, 35), help="of the polynomial (default: least error)")
    add(
        "--regularisation", choices=("tikhonov", "tsvd", "none"), help="of the polynomial (default: tikhonov)"
    )
    add("--test", metavar="RGB.csv", type=Path, help="further patches on which to choose the model")
    add("--validation", metavar="RGB.csv", type=Path, help="further patches on which to state the error")
    add("--name", default="", help="the profile's name in the library")
    add("--device", default="", help="the scanner or camera, and its settings")


def run(args: argparse.Namespace) -> None:
    inputs = (args.picture, args.patches, args.reference, args.test, args.validation)
    storage.protect(args.output, filter(None, inputs))
    profile = calibrate(
        args.picture,
        patches=args.patches,
        reference=args.reference,
        chart=args.chart,
        corners=args.corners,
        page=args.page,
        edition=args.edition,
        model=args.model,
        terms=args.terms,
        regularisation=args.regularisation,
        test=args.test,
        validation=args.validation,
        name=args.name,
        device=args.device,
    )
    save_profile(profile, args.output)
    warnings = profile_warnings(profile)
    for note in (*profile.notes, *warnings):
        print(note, file=sys.stderr)
    review = profile.review
    assert review is not None
    errors = {"delta_e": review.delta_e, "spectral_delta_e": review.spectral_delta_e, "rmse": review.rmse}
    if args.json:
        result = {
            key: getattr(profile, key) for key in ("name", "chart", "model", "held_out_delta_e", "notes")
        }
        result |= {"digest": profile.digest, "held_out_by": review.method, "warnings": warnings}
        result |= {key: None if values is None else summary(values) for key, values in errors.items()}
        print(json.dumps(result))
        return
    print(f"Chart: {profile.chart}\nModel: {profile.model}\nHeld-out error, by {review.method}:")
    titles = ("Delta E", "Delta E of the estimated spectra", "Reflectance RMSE")
    for title, values, decimals in zip(titles, errors.values(), (2, 2, 4)):
        if values is not None:
            print(f"  {title}: {spread(values, decimals)}")
