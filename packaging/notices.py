"""The standalone program's licence notices, and the check that no part of it is only under the GPL."""

import mmap
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
REVIEWED = tomllib.loads((HERE / "licences/libraries.toml").read_text("utf-8"))
NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# FFmpeg is under the GPL or not according to how it was built, and says which.
GPL_BUILD = re.compile(rb"libav\w+ license: (GPL|nonfree)")


def gpl_only(licence: str) -> bool:
    """Whether every choice in an SPDX expression includes the GPL or AGPL with no exception."""
    while inner := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(inner[0], "GPL" if gpl_only(inner[1]) else "other")
    return all(
        any(re.search(r"\bA?GPL", term) and " WITH " not in term for term in choice.split(" AND "))
        for choice in licence.split(" OR ")
    )


def package_licence(package: Distribution) -> str:
    """As its metadata states it. Older packages have only classifiers, or a whole text."""
    facts = package.metadata
    classes = [c.split(" :: ")[-1] for c in facts.get_all("Classifier", []) if c.startswith("License ::")]
    stated = (facts.get("License") or "").strip().partition("\n")[0]
    return facts.get("License-Expression") or " AND ".join(classes) or stated


def library_licence(file_name: str) -> str:
    """From the reviewed list, by the name without `lib`, a wheel's hash or a version; else empty."""
    name = re.sub(r"^lib|-[0-9a-f]{8}.*|\..*", "", file_name.lower())
    matching = (licence for licence, names in REVIEWED.items() if any(fnmatchcase(name, n) for n in names))
    return next(matching, "")


def _built_under_gpl(library: Path) -> bool:
    if not re.search(r"avcodec|avformat|avutil|ffmpeg", library.name):
        return False
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return bool(GPL_BUILD.search(data))


def faults(packages: Iterable[Distribution], libraries: Iterable[Path]) -> Iterator[str]:
    for package in packages:
        if not (licence := package_licence(package)):
            yield f"{package.name} states no licence"
        elif gpl_only(licence):
            yield f"{package.name} is only under the GPL"
    for library in libraries:
        if not (licence := library_licence(library.name)):
            yield f"{library.name} is unknown; add its licence to packaging/licences/libraries.toml"
        elif gpl_only(licence) or _built_under_gpl(library):
            yield f"{library.name} is only under the GPL"


def _package_texts(package: Distribution) -> Iterator[tuple[str, Path]]:
    for file in package.files or ():
        if NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi"):
            yield f"{package.name} {package.version}: {file}", Path(str(file.locate()))


def _system_texts(libraries: list[Path]) -> Iterator[tuple[str, Path]]:
    """The copyright files of the Debian packages that hold these, and the licences that they refer to."""
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        raise SystemExit("The system libraries' notices are read from dpkg; build on Debian or Ubuntu.")
    names = [f"*/{library.resolve().name}" for library in libraries]  # dpkg may know /usr/lib as /lib
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    shared: set[str] = set()
    for owner in sorted(set(re.findall(r"^([^:\s]+):", owners, re.MULTILINE))):
        path = Path("/usr/share/doc", owner, "copyright")
        shared.update(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", path.read_text("utf-8")))
        yield f"System package {owner}", path
    yield from ((name, Path(name)) for name in sorted(shared) if Path(name).is_file())


def _texts(packages: list[Distribution], system: list[Path]) -> Iterator[tuple[str, Path]]:
    yield from ((path.stem, path) for path in sorted(HERE.glob("licences/*.txt")))
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    yield f"Python {platform.python_version()}", python / "LICENSE.txt"
    for package in packages:
        yield from _package_texts(package)
    yield from _system_texts(system)


def review(entries: Iterable[tuple[str, str, str]]) -> str:
    """The notices for these of PyInstaller's entries. Ends the build where one may not be shipped."""
    owners = {Path(str(file.locate())): each for each in distributions() for file in each.files or ()}
    files = {Path(source): kind for _, source, kind in entries if source and kind != "SYMLINK"}
    used = {owners[file].name: owners[file] for file in files if file in owners}
    # The project's own code, and PyInstaller's loader, which its licence's exception covers.
    ours = ("inksplit", "pyinstaller", "pyinstaller-hooks-contrib")
    packages = [used[name] for name in sorted(used, key=str.lower) if name not in ours]
    libraries = sorted((file for file, kind in files.items() if kind == "BINARY"), key=lambda file: file.name)
    if found := list(faults(packages, libraries)):
        raise SystemExit("\n  ".join(["The program cannot be shipped:", *found]))

    lines = [(HERE / "licences/preface").read_text("utf-8"), "PYTHON PACKAGES", ""]
    lines += [f"{each.name} {each.version}: {package_licence(each)}" for each in packages]
    lines += ["", "NATIVE LIBRARIES", ""]
    for library in libraries:
        origin = owners[library].name if library in owners else "the building system"
        lines.append(f"{library.name}, from {origin}: {library_licence(library.name)}")
    system = [library for library in libraries if library not in owners]
    titles: dict[str, list[str]] = {}  # many parts share one text
    for title, path in _texts([*packages, *distributions(name="pyinstaller")], system):
        titles.setdefault(path.read_text("utf-8", "replace"), []).append(title)
    for text, names in titles.items():
        lines += ["", "=" * 100, *names, "=" * 100, "", text]
    return "\n".join(lines)
