"""What the standalone program leaves out, and its icon."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

Entry = tuple[str, str, str]  # PyInstaller's: name in the bundle, source, kind

EXCLUDED = [
    *("readline", "dbm", "_dbm", "_gdbm", "pillow_heif"),  # these link to libraries under the GPL
    *("tkinter", "curses", "_curses", "sqlite3", "ssl", "_ssl", "setuptools", "PySide6.QtNetwork"),  # unused
]
# Qt's other plug-ins bring in GTK, networking and modules that are only under the GPL.
PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|imageformats/(lib)?q(jpeg|svg)\.|iconengines/"
    r"|styles/|compose|ibus|xdgdesktopportal|xdg-shell|bradient"
)


def _unwanted(name: str) -> bool:
    path = Path(name).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        return not PLUGINS.search(path)
    return bool(
        re.search(r"^PySide6/.*(translations/|opengl32sw)|opencv_videoio_ffmpeg|^cv2/data/.*xml", path)
    )


def _with_libraries(names: Iterable[str], links: dict[str, set[str]]) -> set[str]:
    reached = set(names)
    while more := {link for name in reached for link in links.get(name, ())} - reached:
        reached |= more
    return reached


def _linked(binary: str) -> Iterable[str]:
    from PyInstaller.depend.bindepend import get_imports

    return (name for name, _ in get_imports(binary))


def trimmed(
    binaries: list[Entry], datas: list[Entry], linked: Callable[[str], Iterable[str]] = _linked
) -> tuple[list[Entry], list[Entry]]:
    """Without the unwanted files, and without the libraries that only they load."""
    links = {
        Path(name).name: {Path(link).name for link in linked(source)}
        for name, source, kind in binaries
        if kind != "SYMLINK"
    }
    doubtful = _with_libraries((Path(name).name for name, _, _ in binaries if _unwanted(name)), links)
    spare = doubtful - _with_libraries(links.keys() - doubtful, links)

    def kept(entries: list[Entry]) -> list[Entry]:
        return [each for each in entries if not _unwanted(each[0]) and Path(each[0]).name not in spare]

    return kept(binaries), kept(datas)


def draw_icon(drawing: Path, path: Path) -> Path:
    """A PNG, from which PyInstaller makes the icons of Windows and macOS."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    image.save(str(path))
    return path
