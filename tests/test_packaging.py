"""The build's licence check and trimming, and the scripts. `packaging/build` itself tests what it builds."""

import os
import runpy
import shutil
import subprocess
import sys
from importlib.metadata import PathDistribution, distribution
from pathlib import Path

import pytest
from PIL import Image

TOP = Path(__file__).parents[1]
notices, bundle = (runpy.run_path(str(TOP / f"packaging/{name}.py")) for name in ("notices", "bundle"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="a shell script for Linux")


def faults(*libraries, packages=()):
    return list(notices["faults"](packages, map(Path, libraries)))


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-2.0-or-later", True),
        ("AGPL-3.0-only", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("MIT AND GPL-2.0-only", True),
        ("(MIT OR Apache-2.0) AND GPL-3.0-only", True),
        ("BSD License AND GNU General Public License v2 (GPLv2)", True),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("MIT AND (FTL OR GPL-2.0-or-later)", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
    ],
)
def test_which_licences_are_gpl_only(licence, refused):
    assert notices["gpl_only"](licence) is refused


@pytest.mark.parametrize(
    "name",
    [
        "libx265-4883ecb5.so.217",
        "libx264.164.dylib",
        "libreadline.so.8",
        "libgdbm_compat.so.4",
        "Qt6Charts.dll",
    ],
)
def test_a_gpl_library_is_refused(name):
    assert faults(name) == [f"{name} is only under the GPL"]


def test_only_reviewed_libraries_pass():
    assert faults("libQt6Core.so.6", "libgfortran-040039e1-0352e75f.so.5.0.0", "VCRUNTIME140_1.dll") == []
    assert "unknown" in faults("libQt6Core5Compat.so.6")[0]


@pytest.mark.parametrize(("licence", "count"), [("LGPL", 0), ("GPL", 1)])
def test_ffmpeg_is_judged_by_how_it_was_built(tmp_path, licence, count):
    library = tmp_path / "libavcodec-e863e0e1.so.63"
    library.write_text(f"\0libavcodec license: {licence} version 3 or later\0")
    assert len(faults(library)) == count


@pytest.mark.parametrize(
    ("facts", "count"), [("License: MIT", 0), ("License-Expression: GPL-3.0-only", 1), ("", 1)]
)
def test_a_package_is_judged_by_its_metadata(tmp_path, facts, count):
    (tmp_path / "METADATA").write_text(f"Name: example\n{facts}")
    assert len(faults(packages=[PathDistribution(tmp_path)])) == count


def entries(package, pattern):
    files = [file for file in distribution(package).files if file.match(pattern)]
    return [(str(file), str(file.locate()), "BINARY") for file in files]


@linux_only
def test_the_heic_encoder_ends_the_build():
    with pytest.raises(SystemExit, match=r"libx265.* is only under the GPL"):
        notices["review"](entries("pillow-heif", "*.libs/*"))


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="notices on Linux come from dpkg")
def test_the_notices_hold_each_kind_of_part():
    zlib = next(Path("/lib").glob("*/libz.so.1"))
    shipped = [*entries("pi-heif", "*.libs/*"), *entries("pyside6-essentials", "libQt6Core.*")]
    text = notices["review"]([*shipped, (zlib.name, str(zlib), "BINARY")])
    assert "libQt6Core.so.6, from PySide6_Essentials: LGPL-3.0-only" in text
    for words in (
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "github.com/strukturag/libde265",
        "System package zlib1g",
        "PYTHON SOFTWARE",
    ):
        assert words in text


def test_a_library_goes_with_the_last_plug_in_that_loads_it():
    links = {
        "PySide6/Qt/plugins/platforms/libqxcb.so": {"libxkb.so"},
        "PySide6/Qt/plugins/platformthemes/libqgtk3.so": {"libgtk.so"},
        "libgtk.so": {"libxkb.so", "libcairo.so"},
        "libxkb.so": set(),
        "libcairo.so": set(),
        "pypdfium2_raw/libpdfium.so": set(),  # which nothing links to
    }
    binaries, _ = bundle["trimmed"]([(name, name, "BINARY") for name in links], [], links.get)
    assert [Path(name).name for name, _, _ in binaries] == ["libqxcb.so", "libxkb.so", "libpdfium.so"]


def test_the_icon_is_drawn_with_clear_corners(qapp, tmp_path):
    with Image.open(bundle["draw_icon"](TOP / "resources/icon.svg", tmp_path / "icon.png")) as icon:
        assert (icon.size, icon.getpixel((0, 0))[3], icon.getpixel((128, 128))[3]) == ((256, 256), 0, 255)


@linux_only
def test_the_menu_entry_names_the_folder_it_was_run_from(tmp_path):
    folder = tmp_path / "Ink $plit 100%"
    folder.mkdir()
    (folder / "inksplit.png").write_bytes(b"icon")
    for name in ("add-to-menu", "inksplit.desktop"):
        shutil.copy(TOP / "packaging" / name, folder)
    subprocess.run([folder / "add-to-menu"], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    entry = (tmp_path / "applications/inksplit.desktop").read_text().splitlines()
    assert [line for line in entry if "Exec" in line] == [rf'Exec="{tmp_path}/Ink \\$plit 100%%/inksplit" %f']
    assert (tmp_path / "icons/hicolor/256x256/apps/inksplit.png").read_bytes() == b"icon"
