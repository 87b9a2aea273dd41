"""PyInstaller's recipe for the standalone program. Its macOS form is untried."""

import os
import runpy
import shutil
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)

from bundle import EXCLUDED, codecs, dependencies, draw_icon, one_runtime, own_modules, trimmed
from notices import review

here, folder = Path(SPECPATH), Path(DISTPATH) / "InkSplit"
top = here.parent
shutil.rmtree(folder, ignore_errors=True)  # so that a failed build leaves no earlier one to be taken for it
icon = draw_icon(top / "resources/icon.svg", Path(workpath) / "inksplit.png")
if sys.platform == "win32":
    os.environ["PATH"] = rf"{sys.base_prefix}\Library\bin;{os.environ['PATH']}"  # conda's Python's own DLLs
    Image.open(icon).save(icon := icon.with_suffix(".ico"))

used_codecs, other_codecs = codecs()
found = Analysis(
    [str(top / "app/inksplit/__main__.py")],
    pathex=[str(top / "app")],
    datas=[(str(top / "resources"), "inksplit/resources")]
    + [entry for name in dependencies() for entry in copy_metadata(name)],  # for their versions
    hiddenimports=own_modules() + used_codecs,
    excludes=EXCLUDED + other_codecs,
)
binaries, datas = trimmed(one_runtime(found.binaries), found.datas)
notices = Path(workpath) / "THIRD-PARTY-NOTICES.txt"
notices.write_text(review([*found.pure, *binaries, *datas]), "utf-8")

# Windows fixes in each executable whether it has a console, so it needs two.
consoles = {"inksplit": sys.platform != "darwin"} | ({"inksplit-window": False} if sys.platform == "win32" else {})
modules, own_icon = PYZ(found.pure), None if sys.platform == "linux" else str(icon)
options = [("X utf8", None, "OPTION")] if sys.platform == "win32" else []  # so that redirected names stay whole
programs = [
    EXE(modules, found.scripts, options, exclude_binaries=True, name=name, console=console, icon=own_icon)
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
        version=runpy.run_path(str(top / "app/inksplit/__init__.py"))["__version__"],
        info_plist={"NSHighResolutionCapable": True},
    )
