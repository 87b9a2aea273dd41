"""Write resources/samples again: simulated scans with painted cases, and their scanner's chart.

Run it whenever a method's results change, since the self-test checks against these cases:

    PYTHONPATH=tests .venv/bin/python -m validation.make_samples
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from casework import analysed, case_of
from inksplit.basics import Array, unwatched
from inksplit.case import edits
from inksplit.case.file import save_case
from inksplit.case.samples import SAMPLES
from inksplit.colour.table import to_integers
from inksplit.engine.aligning import add_captures
from inksplit.engine.records import recorded
from inksplit.engine.sources import Sources
from inksplit.imaging.captures import capture_files
from inksplit.imaging.marks import Stroke
from inksplit.imaging.write import write_picture
from inksplit.profiles.build import calibrate
from inksplit.profiles.profile import save_profile
from inksplit.profiles.standards import colorchecker
from inksplit.repeatable import repeatable
from inksplit.storage import resource
from validation.simulation import captures
from validation.simulation.chart import chart
from validation.simulation.pages import DPI, sample


def write(path: Path, rgb: Array, dpi: tuple[int, int] | None = (DPI, DPI)) -> None:
    pixels = to_integers(rgb, np.dtype(np.uint8))
    write_picture(path, [pixels], (rgb.shape[1], rgb.shape[0]), dpi, None, '{"simulated": true}')


@repeatable()
def main() -> None:
    folder = resource("samples")
    folder.mkdir(exist_ok=True)
    for name, title in SAMPLES.items():
        scan, infrared = folder / f"simulated-{name}.png", folder / f"simulated-{name}-850nm.png"
        if name == "black":
            layers, strokes = captures.black_over_black()
            rgb = captures.scan(layers)
            write(
                infrared,
                captures.photograph(captures.band(layers, 850), 4, 0.9, tilt=0.06, curl=1.5)[0],
                None,
            )
        else:
            page = sample(name)
            rgb, strokes = page.rgb, page.strokes
        write(scan, rgb)
        with Image.open(scan) as picture:
            picture.resize((450, 240)).save(folder / f"{name}-thumbnail.jpg", quality=85)
        marks = [(label, Stroke(points, width)) for label, width, points in strokes]
        case = case_of(scan, case_id="Simulated sample", notes="This page was simulated; it is not evidence.")
        if name == "black":
            (capture,) = add_captures(
                case, case.pages[1], capture_files([infrared]), Sources(), unwatched
            ).captures
            case = edits.with_page(case, replace(case.pages[1], captures=(replace(capture, name="850 nm"),)))
        kind = {"kind": "compare", "view": "colours"} if name == "addition" else {}
        case = analysed(case, marks, name=title, size=rgb.shape[1::-1], **kind)
        save_case(recorded(case, Sources()), folder / f"{name}.inksplit")
    write(chart_path := folder / "simulated-chart.png", chart(colorchecker("after-2014").spectra))
    profile = calibrate(chart_path, device="Simulated scanner of the samples")
    save_profile(replace(profile, name="Sample (simulated scanner)"), folder / "simulated-scanner.json")


if __name__ == "__main__":
    main()
