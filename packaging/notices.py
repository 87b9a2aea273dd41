"""The standalone program's licence notices, and the check that no part of it is only under the GPL."""

import json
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
from typing import NamedTuple

HERE = Path(__file__).parent
LISTS = tomllib.loads((HERE / "licences/libraries.toml").read_text("utf-8"))
NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
NOT_TEXT = (".py", ".pyc", ".pyi", ".docx", ".rtf")
# FFmpeg is under the GPL or not according to how it was built, and says which.
GPL_BUILD = re.compile(rb"libav\w+ license: (GPL|nonfree)")


class Text(NamedTuple):
    """A licence file, and its heading in the notices."""

    title: str
    path: Path

    def read(self) -> str:
        return self.path.read_text("utf-8", "replace")


class Package(NamedTuple):
    """A wheel, or one of the conda packages that Windows' Python is made of."""

    name: str
    version: str
    licence: str
    texts: tuple[Text, ...]
    is_wheel: bool = True


SUPPLIED = tuple(Text(path.stem, path) for path in sorted(HERE.glob("licences/*.txt")))


def gpl_only(licence: str) -> bool:
    """Whether every choice in an SPDX expression includes the GPL or AGPL with no exception."""
    while inner := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(inner[0], "GPL" if gpl_only(inner[1]) else "other")
    return all(
        any(re.search(r"\bA?GPL", term) and " WITH " not in term for term in choice.split(" AND "))
        for choice in licence.split(" OR ")
    )


def wheel(installed: Distribution) -> Package:
    """With the licence that its metadata states. Older wheels have only classifiers, or a whole text."""
    facts = installed.metadata
    classes = [c.split(" :: ")[-1] for c in facts.get_all("Classifier", []) if c.startswith("License ::")]
    stated = (facts.get("License") or "").strip().partition("\n")[0]
    choice = stated if " OR " in stated else ""  # which classifiers cannot express
    licence = facts.get("License-Expression") or choice or " AND ".join(classes) or stated
    files = [
        file for file in installed.files or () if NOTICE.search(str(file)) and file.suffix not in NOT_TEXT
    ]
    texts = tuple(Text(f"{installed.name}: {file}", Path(str(file.locate()))) for file in files)
    return Package(installed.name, facts.get("Version", ""), licence, texts)


def _owners() -> dict[Path, Package]:
    """The package that installed each file."""
    owners, prefix = {}, Path(sys.base_prefix)
    for record in prefix.glob("conda-meta/*.json") if sys.platform == "win32" else ():
        facts = json.loads(record.read_bytes())
        kept = sorted((prefix / "licences" / facts["name"]).glob("*"))  # by windows/recipe.py
        texts = tuple(Text(f"{facts['name']}: {p.name}", p) for p in kept if p.suffix.lower() not in NOT_TEXT)
        package = Package(facts["name"], facts["version"], facts["license"], texts, is_wheel=False)
        owners |= dict.fromkeys((prefix / file for file in facts["files"]), package)
    for installed in distributions():
        owners |= dict.fromkeys(
            (Path(str(file.locate())) for file in installed.files or ()), wheel(installed)
        )
    return owners


def _plain_name(library: Path) -> str:
    """Without `lib`, a wheel's hash or a version."""
    return re.sub(r"^lib|(-\d+)?-[0-9a-f]{8}.*|\..*", "", library.name.lower())


def _among(library: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(_plain_name(library), pattern) for pattern in patterns)


def _mention(library: Path) -> str:
    """A pattern for the library's name as a word of a licence file."""
    names = (name for name, patterns in LISTS["called"].items() if _among(library, patterns))
    return rf"(?i:(?<![a-z0-9])(?:lib)?{re.escape(next(names, _plain_name(library)))}(?![a-z]))"


def licence_text(library: Path, owner: Package, shipped: Iterable[Package] = ()) -> Text | None:
    """The file that holds a library's licence.

    That is its wheel's file of its name, else one of its wheel's that mentions it, else a file or record of
    its name in `licences` or in another package that is shipped.
    """
    if not owner.is_wheel:
        return next(iter(owner.texts), None)
    mentioned = re.compile(_mention(library)).search
    others = [*SUPPLIED, *(text for package in shipped for text in package.texts)]
    # A list of bundled libraries comes before the wheel's own licence, which may mention them in passing.
    own = sorted(owner.texts, key=lambda text: ("bundled" not in text.path.name.lower(), len(text.path.stem)))
    found = [text for text in own if mentioned(text.path.name)]
    found = found or [text for text in own if mentioned(text.read())]
    found = found or [text for text in others if mentioned(text.title)]
    found = found or [text for text in others if re.search(f"Name: {_mention(library)}", text.read())]
    return next(iter(found), None)


def _stated_gpl(library: Path, text: Text) -> bool:
    """Whether the library's own file is the GPL, or its record in a list of bundled libraries says so."""
    words, name = text.read(), _mention(library)
    if record := re.search(rf"^Name: {name}.*\n(?:.+\n)*?License: (.+)", words, re.MULTILINE):
        return gpl_only(record[1])
    return bool(re.search(name, text.path.name)) and words.lstrip().startswith("GNU GENERAL PUBLIC LICENSE")


def _built_under_gpl(library: Path) -> bool:
    if not re.search(r"avcodec|avformat|avutil|ffmpeg", library.name):
        return False
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return bool(GPL_BUILD.search(data))


def package_fault(package: Package) -> str:
    """Why a package may not be shipped; empty if it may."""
    if not package.licence:
        return f"{package.name} states no licence"
    return f"{package.name} is only under the GPL" if gpl_only(package.licence) else ""


def library_fault(library: Path, owner: Package | None, shipped: Iterable[Package] = ()) -> str:
    """Why a native library may not be shipped; empty if it may. One with no owner is the system's."""
    text = licence_text(library, owner, shipped) if owner else None
    if (
        _among(library, LISTS["refused"])
        or (text and _stated_gpl(library, text))
        or _built_under_gpl(library)
    ):
        return f"{library.name} is only under the GPL"
    # A conda package is one library, so its stated licence is enough.
    known = (text or not owner.is_wheel) if owner else _among(library, LISTS["system"])
    return "" if known else f"{library.name} has no known licence; see packaging/licences/libraries.toml"


def _system_texts(libraries: list[Path]) -> Iterator[Text]:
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
        yield Text(f"System package {owner}", path)
    yield from (Text(name, Path(name)) for name in sorted(shared) if Path(name).is_file())


def _python_text() -> Iterator[Text]:
    if sys.platform != "win32":  # where Python is one of the packages
        yield Text(f"Python {platform.python_version()}", Path(sysconfig.get_path("stdlib"), "LICENSE.txt"))


def review(entries: Iterable[tuple[str, str, str]]) -> str:
    """The notices for these of PyInstaller's entries. Ends the build where one may not be shipped."""
    owners = _owners()
    files = {Path(source): kind for _, source, kind in entries if source and kind != "SYMLINK"}
    used = {owners[file].name: owners[file] for file in files if file in owners}
    # The project's own code, and PyInstaller's loader, which its licence's exception covers.
    ours = ("inksplit", "pyinstaller", "pyinstaller-hooks-contrib")
    packages = [used[name] for name in sorted(used, key=str.lower) if name not in ours]
    libraries = sorted((file for file, kind in files.items() if kind == "BINARY"), key=lambda file: file.name)
    faults = [*map(package_fault, packages), *(library_fault(f, owners.get(f), packages) for f in libraries)]
    if any(faults):
        raise SystemExit("\n  ".join(["The program cannot be shipped:", *filter(None, faults)]))

    lines = [(HERE / "licences/preface").read_text("utf-8"), "PACKAGES", ""]
    lines += [f"{each.name} {each.version}: {each.licence}" for each in packages]
    lines += ["", "NATIVE LIBRARIES, AND THE HEADING OF EACH ONE'S LICENCE", ""]
    for library in libraries:
        if owner := owners.get(library):
            text = licence_text(library, owner, packages)
            lines.append(
                f"{library.name}, from {owner.name}: {f'see {text.title}' if text else owner.licence}"
            )
        else:
            lines.append(f"{library.name}, from the building system: see its system package")

    loader = map(wheel, distributions(name="pyinstaller"))
    texts = [*SUPPLIED, *_python_text(), *(text for each in (*packages, *loader) for text in each.texts)]
    texts += _system_texts([library for library in libraries if library not in owners])
    titles: dict[str, list[str]] = {}  # many parts share one text
    for text in texts:
        titles.setdefault(text.read(), []).append(text.title)
    for words, names in titles.items():
        lines += ["", "=" * 100, *names, "=" * 100, "", words]
    return "\n".join(lines)
