"""Adding a page's captures in the window, checking them and taking them away."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from inksplit.basics import Progress
from inksplit.case import capture_edits
from inksplit.case.capture import Capture
from inksplit.engine.bands import Picture
from inksplit.engine.export import provenance
from inksplit.engine.sources import Source
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.worker import run_task
from inksplit.imaging.captures import capture_files, read_captures, wavelength_in
from inksplit.imaging.write import write_picture
from inksplit.storage import protect

if TYPE_CHECKING:
    from inksplit.engine.aligning import Added

PANEL = "Bands"
INKS_SHOW = 550  # nm, at which nearly every ink is dark


def add_captures(desk: Desk, paths: Sequence[Path]) -> None:
    """The open analysis uses each one that could be aligned. The others are kept, to be placed by hand."""
    session = desk.session
    case, page, sources = session.case, session.page, session.sources

    def add(progress: Progress) -> "Added":
        from inksplit.engine import aligning

        return aligning.add_captures(case, page, capture_files(paths, len(page.captures)), sources, progress)

    if paths and (added := run_task(desk.window, "Reading and aligning", add)):
        session.edit(
            capture_edits.with_captures(session.case, session.page, session.analysis, added.captures)
        )
        desk.display.panel_wanted.emit(PANEL)
        if added.unaligned:
            dialogs.tell(desk.window, added.unaligned[0], "\n".join(added.unaligned[1:]))


def page_for(desk: Desk, bands: Path) -> Path | None:
    """A picture to stand as the scan of a folder or cube: its first, or a cube's band saved by itself."""
    files = run_task(desk.window, f"Opening {bands.name}", lambda _: capture_files([bands]))
    if not files or not files[0].header:
        return files[0].path if files else None
    cube, title = files[0], "A cube needs a picture of its page; save one of its bands as that"
    target = dialogs.choose_target(desk.window, title, f"{cube.path.stem}-page.tif", dialogs.PICTURES)

    def save(path: Path, progress: Progress) -> Path:
        protect(path, cube.paths)
        pictures = read_captures(cube.path, cube.header, progress)
        band = min(pictures, key=lambda each: abs((wavelength_in(each.label) or 0) - INKS_SHOW))
        write_picture(path, [band.pixels], band.size, None, None, provenance(band))
        return path

    return run_task(desk.window, f"Opening {bands.name}", partial(save, target)) if target else None


def check_alignment(desk: Desk, capture: Capture) -> None:
    from inksplit.gui.captures.aligning import AlignmentDialog

    session, page, sources = desk.session, desk.session.page, desk.session.sources

    def read(progress: Progress) -> tuple[Source, Picture]:
        source, picture = sources.plain(page, progress), sources.picture(page, capture, progress)
        _ = source.original.levels, picture.pyramid.levels  # made here, so that no frame waits for them
        return source, picture

    def apply() -> None:
        if dialog.alignment:
            session.edit(
                capture_edits.realigned(session.case, page, session.analysis, capture, dialog.alignment)
            )

    if found := run_task(desk.window, f"Opening {capture.name}", read):
        dialog = AlignmentDialog(desk.window, found[0], capture, found[1])
        dialog.accepted.connect(apply)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def remove_capture(desk: Desk, capture: Capture) -> None:
    session, gone = desk.session, [capture]
    siblings = [each for each in session.page.captures if each.evidence == capture.evidence]
    if len(siblings) > 1:
        whole = f"All {len(siblings)} of its file"
        answer = dialogs.ask(desk.window, f"Take {capture.name} off this page?", "This band", whole, "Cancel")
        gone = {"This band": gone, whole: siblings}.get(answer, [])
    session.edit(capture_edits.without_captures(session.case, session.page, {each.id for each in gone}))
