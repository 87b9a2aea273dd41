"""PyInstaller's recipe for the standalone program. Only its Linux form has been built."""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)

from bundle import EXCLUDED, draw_icon, trimmed
from notices import review

from inksplit import __version__
from inksplit.case.export import LIBRARIES

here, folder = Path(SPECPATH), Path(DISTPATH) / "InkSplit"
top = here.parent
shutil.rmtree(folder, ignore_errors=True)  # so that a failed build leaves no earlier one to be taken for it
icon = draw_icon(top / "resources/icon.svg", Path(workpath) / "inksplit.png")

found = Analysis(
    [str(top / "app/inksplit/__main__.py")],
    datas=[(str(top / "resources"), "inksplit/resources")]
    + [entry for name in LIBRARIES for entry in copy_metadata(name)],
    hiddenimports=collect_submodules("imagecodecs", lambda name: "._" in name),  # it loads each by name
    excludes=EXCLUDED,
)
binaries, datas = trimmed(found.binaries, found.datas)
notices = Path(workpath) / "THIRD-PARTY-NOTICES.txt"
notices.write_text(review([*found.pure, *binaries, *datas]), "utf-8")

# Windows fixes in each executable whether it has a console, so it needs two.
consoles = {"inksplit": sys.platform != "darwin"} | ({"inksplit-window": False} if sys.platform == "win32" else {})
modules, own_icon = PYZ(found.pure), None if sys.platform == "linux" else str(icon)
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=own_icon)
    for name, console in consoles.items()
]
collected = COLLECT(*programs, binaries, datas, name=folder.name)

shutil.copytree(top / "resources/samples", folder / "samples", ignore=shutil.ignore_patterns("*-thumbnail.jpg"))
shutil.copytree(top / "docs", folder / "docs")
shutil.copy(notices, folder)
if sys.platform == "linux":
    for path in (icon, here / "inksplit.desktop", here / "add-to-menu"):
        shutil.copy(path, folder)
if sys.platform == "darwin":
    BUNDLE(
        collected,
        [(notices.name, str(notices), "DATA")],
        name="InkSplit.app",
        icon=own_icon,
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
