"""What the standalone program takes in and leaves out, and its icon."""

import pkgutil
import re
import sys
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

TOP = Path(__file__).parents[1]
Entry = tuple[str, str, str]  # PyInstaller's: name in the bundle, source, kind

EXCLUDED = [
    *("readline", "dbm", "_dbm", "_gdbm", "pillow_heif"),  # these link to libraries under the GPL
    *("tkinter", "curses", "_curses", "ssl", "_ssl", "setuptools", "PySide6.QtNetwork"),  # unused
    *("PIL._avif", "PIL.AvifImagePlugin"),  # a format that InkSplit does not read
    "lxml",  # pikepdf needs it only for metadata, and it holds LGPL code that could not be replaced
]
# The modules of imagecodecs that InkSplit calls, or that tifffile calls for a kind of TIFF.
CODECS = (
    *("shared", "shared_cython", "imcd", "cms", "tiff", "png", "webp", "ccitt", "lerc", "pixarlog"),
    *("jpeg8", "jpegsof3", "ljpeg", "jpeg2k", "jpegxl", "jpegxr", "deflate", "zlib", "lzma", "zstd"),
    "jpeg",  # as later releases call jpeg8
)
UNWANTED = re.compile(
    r"^PySide6/.*(translations/|opengl32sw)|opencv_videoio_ffmpeg|^cv2/data/.*xml"
    r"|^(api-ms-win-|ucrtbase)|^libcups\."  # part of Windows 10, and of any Linux that can print
)
MICROSOFT = re.compile(r"(concrt|msvcp|vcomp|vcruntime)140\w*\.dll", re.IGNORECASE)
# Qt's other plug-ins bring in GTK, networking and modules that are only under the GPL.
PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|imageformats/(lib)?q(jpeg|svg)\.|iconengines/"
    r"|styles/|printsupport/|compose|ibus|xdgdesktopportal|xdg-shell|bradient"
)


def own_modules() -> list[str]:
    """All of InkSplit's modules, since some are imported by name."""
    sources = (path.relative_to(TOP / "app") for path in (TOP / "app/inksplit").rglob("*.py"))
    names = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in sources)
    return sorted(name for name in names if name != "inksplit.__main__")


def dependencies() -> list[str]:
    project = tomllib.loads((TOP / "pyproject.toml").read_text("utf-8"))["project"]
    return [re.split(r"[^\w.-]", requirement)[0] for requirement in project["dependencies"]]


def codecs() -> tuple[list[str], list[str]]:
    """The modules of imagecodecs to take, since it imports them by name, and those to leave out."""
    import imagecodecs

    present = [each.name for each in pkgutil.iter_modules(imagecodecs.__path__) if each.name.startswith("_")]
    used = [f"imagecodecs.{name}" for name in present if name[1:] in CODECS]
    return used, [f"imagecodecs.{name}" for name in present if name[1:] not in CODECS]


def one_runtime(entries: list[Entry]) -> list[Entry]:
    """With Python's copy of Microsoft's C++ libraries in place of each wheel's older one.

    Windows loads only the first DLL of a name, and code can crash on one that is older than its compiler.
    """

    def newest(name: str, source: str) -> str:
        own = Path(sys.base_prefix, Path(name).name)
        return str(own) if MICROSOFT.fullmatch(own.name) and own.exists() else source

    return [(name, newest(name, source), kind) for name, source, kind in entries]


def _unwanted(name: str) -> bool:
    path = Path(name).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        return not PLUGINS.search(path)
    return bool(UNWANTED.search(path))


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
    unwanted = {Path(name).name for name, _, _ in binaries if _unwanted(name)}
    doubtful = _with_libraries(unwanted, links)
    spare = doubtful - _with_libraries(
        links.keys() - doubtful, {n: links[n] for n in links.keys() - unwanted}
    )

    def kept(entries: list[Entry]) -> list[Entry]:
        return [each for each in entries if not _unwanted(each[0]) and Path(each[0]).name not in spare]

    return kept(binaries), kept(datas)


def draw_icon(drawing: Path, path: Path) -> Path:
    """A PNG, from which the icons of Windows and macOS are made."""
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    image.save(str(path))
    return path
