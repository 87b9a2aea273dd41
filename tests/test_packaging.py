"""The build's licence check and trimming, and the scripts. `packaging/build` itself tests what it builds."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.metadata import PathDistribution, distribution, packages_distributions
from pathlib import Path

import pytest
from PIL import Image

TOP = Path(__file__).parents[1]
notices, bundle = (runpy.run_path(str(TOP / f"packaging/{name}.py")) for name in ("notices", "bundle"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="a shell script for Linux")


def fault(library, owner=None):
    return notices["library_fault"](Path(library), owner)


def wheel(folder, texts):
    for name, words in texts.items():
        (folder / name).write_text(words)
    return notices["Package"]("example", "1", "MIT", [notices["Text"](name, folder / name) for name in texts])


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
    assert fault(name) == f"{name} is only under the GPL"


def test_only_listed_system_libraries_pass():
    assert fault("libxcb-cursor.so.0") == ""
    assert "no known licence" in fault("libgtk-3.so.0")


@pytest.mark.parametrize(
    ("library", "title"),
    [
        ("liblerc-d21eeb01.so.4", "LICENSE-lerc"),
        ("libde265-0-aa0625e0aec56a9d4310a2447674dd8a.dll", "BUNDLED"),
        ("libwinpthread-1-1be1ab2940d5d04137beed0ce27c7f8a.dll", "winpthreads"),
        ("libgfortran-040039e1-0352e75f.so.5.0.0", "GCC-exception-3.1"),
        ("Qt6Core.dll", "LGPL-3.0"),
    ],
)
def test_a_licence_is_found_in_the_wheel_or_else_in_the_supplied_texts(tmp_path, library, title):
    owner = wheel(tmp_path, {"BUNDLED": "Name: libde265\nLicense: LGPLv3\n\nlerc", "LICENSE-lerc": "Apache"})
    assert notices["licence_text"](Path(library), owner).title == title
    assert fault(library, owner) == ""


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        ({"BUNDLED": "Name: libnew\nFiles: libnew.so\nLicense: GPLv2\n"}, "only under the GPL"),
        ({"LICENSE-new": "  GNU GENERAL PUBLIC LICENSE\nVersion 2"}, "only under the GPL"),
        ({"LICENSE": "It mentions only libnewer."}, "no known licence"),
    ],
)
def test_a_library_is_judged_by_its_wheels_own_files(tmp_path, texts, words):
    assert words in fault("libnew.so.1", wheel(tmp_path, texts))


@pytest.mark.parametrize(("licence", "refused"), [("LGPL", False), ("GPL", True)])
def test_ffmpeg_is_judged_by_how_it_was_built(tmp_path, licence, refused):
    library = tmp_path / "libavcodec-e863e0e1.so.63"
    library.write_text(f"\0libavcodec license: {licence} version 3 or later\0")
    assert bool(fault(library, wheel(tmp_path, {"LICENSE": "FFmpeg is redistributed."}))) is refused


@pytest.mark.parametrize(
    ("facts", "refused"),
    [
        ("License: MIT", False),
        ("License: LGPL-3.0-only OR GPL-3.0-only\nClassifier: License :: GPLv3", False),
        ("License-Expression: GPL-3.0-only", True),
        ("", True),
    ],
)
def test_a_package_is_judged_by_its_metadata(tmp_path, facts, refused):
    (tmp_path / "METADATA").write_text(f"Name: example\n{facts}")
    assert bool(notices["package_fault"](notices["wheel"](PathDistribution(tmp_path)))) is refused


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
    shipped = entries(packages_distributions()["pi_heif"][0], "*.libs/*")
    shipped += entries("pyside6-essentials", "libQt6Core.*")
    text = notices["review"]([*shipped, (zlib.name, str(zlib), "BINARY")])
    assert "libQt6Core.so.6, from PySide6_Essentials: see LGPL-3.0" in text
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


def test_a_library_that_the_system_has_goes_with_its_own_libraries():
    plug_in = "PySide6/Qt/plugins/printsupport/libcupsprintersupport.so"
    links = {plug_in: {"libcups.so.2"}, "libcups.so.2": {"libgnutls.so"}, "libgnutls.so": set()}
    binaries, _ = bundle["trimmed"]([(name, name, "BINARY") for name in links], [], links.get)
    assert [name for name, _, _ in binaries] == [plug_in]


def source():
    return "".join(path.read_text("utf-8") for path in (TOP / "app").rglob("*.py"))


def test_each_codec_that_inksplit_calls_is_shipped():
    called = set(re.findall(r"imagecodecs(?:\.| import )(\w+_\w+)", source()))
    shipped = {id(each) for module in bundle["codecs"]()[0] for each in vars(import_module(module)).values()}
    assert "cms_transform" in called
    assert not [name for name in called if id(getattr(import_module("imagecodecs"), name)) not in shipped]


def test_everything_imports_without_what_is_left_out():
    named = re.findall(r"^ *(?:from ([\w.]+) import |import ([\w.]+)(?: as \w+)?$)", source(), re.MULTILINE)
    libraries = {name for name in map("".join, named) if name.split(".")[0] not in sys.stdlib_module_names}
    modules = sorted({*libraries, *bundle["own_modules"]()})
    blocked = dict.fromkeys(bundle["EXCLUDED"] + bundle["codecs"]()[1])
    script = f"import sys; sys.modules.update({blocked}); import {', '.join(modules)}"
    assert {"inksplit.api", "tifffile"} <= set(modules)
    subprocess.run([sys.executable, "-"], input=script, text=True, check=True)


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
