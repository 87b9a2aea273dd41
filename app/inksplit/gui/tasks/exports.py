"""Writing a file from the window, by the code that the command line uses. Each goes into the history."""

from collections.abc import Callable
from pathlib import Path

from inksplit.basics import Progress
from inksplit.case.history import Entry, exported
from inksplit.case.locating import protect_case, protect_evidence
from inksplit.drawing.images import Paint, to_picture
from inksplit.engine.export import provenance
from inksplit.engine.kind import evaluate
from inksplit.engine.result import Result
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.imaging.write import write_picture
from inksplit.storage import protect

Writer = Callable[[Path, Progress], Entry | None]  # with None, a plain entry is made for it


def has_result(desk: Desk) -> bool:
    return bool(desk.live.preview.result and not desk.live.preview.refusal)


def evaluation(desk: Desk) -> Callable[[Progress], Result]:
    """Of the analysis as it stands now, never of a preview that may be a stroke behind."""
    work, sources = desk.session.work, desk.session.sources
    return lambda progress: evaluate(work, sources, progress)


def log(desk: Desk, entry: Entry) -> None:
    desk.session.log(entry)
    desk.say(f"Wrote {Path(entry.path).name}")


def export(desk: Desk, kind: str, ending: str, filters: str, write: Writer) -> None:
    """Ask where, then write in the background. `ending` follows the scan's name in the one suggested."""
    session = desk.session
    scan, case, page = session.scan, session.case, session.place.page
    name = scan.path.stem + f"-page{scan.page}" * (scan.pages > 1) + ending
    if not (path := dialogs.choose_target(desk.window, f"Export the {kind}", name, filters)):
        return
    inputs = [*case.inputs, scan.path, *filter(None, [session.path])]

    def job(progress: Progress) -> Entry:
        protect(path, inputs)
        # Only a newer result, which is logged in its turn, may take the place of a logged one.
        protect_evidence(path, case.evidence) if kind == "result" else protect_case(path, case)
        return write(path, progress) or exported(kind, path, page)

    desk.jobs.start(f"Writing the {kind}", job, lambda entry: log(desk, entry))


def export_plot(desk: Desk, kind: str, paint: Paint) -> None:
    scan, work, case = desk.session.scan, desk.session.work, desk.session.case

    def write(path: Path, _: Progress) -> None:
        picture, told = to_picture(paint), provenance(scan, work, case, plot=kind)
        write_picture(path, [picture], (picture.shape[1], picture.shape[0]), None, None, told)

    export(desk, kind, f"-{kind.replace(' ', '-')}.png", "PNG (*.png);;TIFF (*.tif *.tiff)", write)
