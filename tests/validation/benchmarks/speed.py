"""Time every feature through the command line, the API and the window, beside scikit-image.

    uv run --group benchmark python tests/validation/benchmarks/speed.py [--megapixels 1 35 140] [--bits 8 16]

Each measurement is a process of its own, so its peak memory is its own too. Linux and macOS only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
INKSPLIT = str(Path(sys.executable).with_name("inksplit"))
SEPARATE = "separate page.tif --masks masks.png -o out.tif"
COMMANDS = {
    "separate": SEPARATE,
    "separate, profile": f"{SEPARATE} --profile profile.json",
    "separate, svm": f"{SEPARATE} --method svm",
    "separate, density": f"{SEPARATE} --method density",
    "compare": "compare page.tif --masks masks.png -o out.tif",
    "entries": "entries page.tif masks.png -o out.csv",
    "verify": "verify case.inksplit",
    "report": "report case.inksplit -o out.pdf",
}
# These do the same work however much is painted.
UNPAINTED = {
    "separate, cleaned": f"{SEPARATE} --denoise 1 --even-paper 200 --fringes",
    "separate, capture": f"{SEPARATE} --capture capture.tif",
    "align": "align page.tif capture.tif -o out.tif",
    "inks": "inks page.tif -o out.png",
    "recompute": "recompute case.inksplit -o out.inksplit",
    "hand-over": "hand-over case.inksplit -o out.inksplit",
    "annotate": "annotate spare.inksplit --arrow 9,9,99,99",
    "convert": "convert page.tif -o out.tif",
    "survey": "survey page.tif -o out.tif",
    "suggest": "suggest page.tif -o out.png",
    "exhibit": "exhibit case.inksplit -o out.png",
    "batch of 2": "batch case.inksplit page.tif page.tif -o batch",
    "calibrate": "calibrate chart.png -o out.json",
}


def run(folder, *words):
    """Seconds, peak MiB and what was printed."""
    start = time.perf_counter()
    environment = os.environ | {"INKSPLIT_HOME": str(folder / "home"), "STARTED": str(time.time())}
    environment["PYTHONPATH"] = str(HERE.parents[1])
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors)
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, words))} failed:\n{errors.read().decode()}")
    seconds = time.perf_counter() - start
    for written in [*folder.glob("out.*"), *folder.glob("batch/*")]:
        written.unlink()
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), printed


def script(folder, name, *words):
    return run(folder, sys.executable, HERE / name, *map(str, words))


def show(interface, name, seconds, peak=None, peer=None):
    columns = [f"  {interface:8}{name:34}{1000 * seconds:9.1f} ms"]
    columns += [f"{peak:7.0f} MiB"] if peak else [" " * 11]
    if peer:
        columns += [
            f"{peer[0] / seconds:7.1f}x as fast",
            f"{peer[1] / peak:5.1f}x less memory" if peak else "",
        ]
    print(*columns, flush=True)


def measure(folder, args, first):
    def best(measurement):
        return min(measurement()[:2] for _ in range(args.repeats))

    peer = None
    if "command" in args.interfaces:
        peer = best(lambda: script(folder, "speed_peer.py"))
        show("peer", "scikit-image, file to file", *peer)
        for name, words in (COMMANDS | (UNPAINTED if first else {})).items():
            figures = best(lambda words=words: run(folder, INKSPLIT, *words.split()))
            show("command", name, *figures, peer if name.startswith("separate") else None)
    if "api" in args.interfaces:
        stage = float(script(folder, "speed_peer.py", "stage")[2])
        show("peer", "scikit-image, pixel stage", stage)
        _, peak, printed = script(folder, "speed_api.py", int(first))
        for name, seconds in json.loads(printed).items():
            show("api", name, seconds, peer=(stage,) if name.startswith("pixel stage") else None)
        print(f"  api     peak memory {peak:.0f} MiB")
    if "window" in args.interfaces:
        figures = json.loads(script(folder, "speed_window.py")[2])
        peaks = figures.pop("peaks")
        for name, seconds in figures.items():
            show("window", name, seconds)
        print("  window  peak memory " + ", ".join(f"{peak:.0f} MiB {when}" for when, peak in peaks.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megapixels", type=float, nargs="+", default=[1, 35, 140])
    parser.add_argument("--bits", type=int, nargs="+", default=[8, 16])
    parser.add_argument("--strokes", type=int, nargs="+", default=[10, 1000])
    parser.add_argument("--interfaces", nargs="+", default=["command", "api", "window"])
    parser.add_argument("--repeats", type=int, default=2, help="of each command; the quickest counts")
    parser.add_argument(
        "--soak", type=int, metavar="ROUNDS", help="instead, watch memory over this many rounds"
    )
    args = parser.parse_args()
    if not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY") or sys.platform == "darwin"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for megapixels in args.megapixels:
        for bits in args.bits:
            with tempfile.TemporaryDirectory() as name:
                for strokes in args.strokes:
                    print(f"{megapixels:g} MP, {bits} bits, {strokes} strokes", flush=True)
                    script(Path(name), "speed_page.py", megapixels, bits, strokes)
                    if args.soak:
                        print(script(Path(name), "speed_window.py", args.soak)[2].decode())
                    else:
                        measure(Path(name), args, strokes == args.strokes[0])


if __name__ == "__main__":
    main()
