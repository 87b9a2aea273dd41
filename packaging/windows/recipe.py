# /// script
# requires-python = ">=3.11"
# dependencies = ["py-rattler==0.30.0"]
# ///
"""Build dist/InkSplit-setup.exe on Windows or, through Wine, on Linux. `test ARGS` runs pytest instead."""

import asyncio
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

TOP = Path(__file__).resolve().parents[2]
NATIVE = sys.platform == "win32"
CACHE = Path(os.environ.get("INKSPLIT_BUILD_CACHE") or Path.home() / ".cache/inksplit-build")
WORK = Path("build/windows")
PROGRAM = WORK / "program/InkSplit"
INSTALLER = Path("dist/InkSplit-setup.exe")
PYTHON = "3.11"
# The locked Qt needs Windows' own ICU, which Wine lacks. Windows gets this one too, to ship what was tested.
QT = "6.8.3"
LARGEST = 150e6  # bytes


def run(*command: str | Path) -> None:
    if status := subprocess.run(command).returncode:
        sys.exit(status)


def install_python() -> None:
    """conda-forge's, which unpacks on any system. Each package's licence texts are kept for the notices."""
    import rattler

    async def install(draft: Path) -> None:
        packages = await rattler.solve(["conda-forge"], [f"python={PYTHON}"], platforms=["win-64", "noarch"])
        windows = rattler.Platform("win-64")
        await rattler.install(packages, draft, CACHE / "conda", platform=windows, show_progress=False)
        for package in packages:
            for texts in (CACHE / "conda").glob(
                f"{package.name.normalized}-{package.version}-*/info/licenses"
            ):
                shutil.copytree(texts, draft / "licences" / package.name.normalized, dirs_exist_ok=True)
        draft.rename(CACHE / "python")

    if not (CACHE / "python").exists():
        shutil.rmtree(CACHE / "draft", ignore_errors=True)
        asyncio.run(install(CACHE / "draft"))


def install_wheels(folder: Path, *groups: str) -> None:
    """Make the folder hold exactly the Windows wheels that uv.lock names, but for Qt's version."""
    export = ["uv", "export", "--quiet", "--frozen", "--no-hashes", "--no-emit-project", *groups]
    locked = subprocess.check_output(export, encoding="utf-8")
    wanted = WORK / "requirements.txt"
    wanted.write_text(re.sub(r"(?m)^(pyside6\S*|shiboken6)==\S+", rf"\1=={QT}", locked), "utf-8")
    system = ["--python-platform", "windows", "--python-version", PYTHON]
    run("uv", "pip", "sync", "--quiet", "--no-config", *system, "--target", folder, wanted)


def python(*arguments: str | Path, **variables: str) -> None:
    """Run Windows' Python on this checkout."""
    if NATIVE:
        os.environ.update(variables)
        run(CACHE / "python/python.exe", *arguments)
    else:
        # Wine passes on Qt's variables only under this prefix.
        settings = [f"{name.replace('QT_', 'WINEQT_')}={value}" for name, value in variables.items()]
        run("packaging/windows/wine", "env", *settings, "wine", "/cache/python/python.exe", *arguments)


def test(arguments: list[str]) -> None:
    install_wheels(CACHE / "tests", "--only-dev")  # apart, since the tests' HEIC encoder is under the GPL
    if NATIVE:
        modules, fonts = f"{TOP / 'app'};{CACHE / 'tests'}", os.path.expandvars(r"%WINDIR%\Fonts")
    else:
        modules, fonts = "Z:/src/app;Z:/cache/tests", "Z:/usr/share/fonts/truetype/liberation"
    # With no screen, Qt on Windows finds no font by itself.
    python("-m", "pytest", "--quiet", *arguments, PYTHONPATH=modules, QT_QPA_FONTDIR=fonts)


def removals() -> str:
    """NSIS's commands to remove exactly what was installed, so that a case saved among it stays."""
    lines = []
    for path in sorted(PROGRAM.rglob("*"), reverse=True):  # a folder comes after what it holds
        name = str(PureWindowsPath(path.relative_to(PROGRAM))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def build() -> None:
    if NATIVE and not shutil.which("makensis"):
        sys.exit("makensis was not found; install NSIS 3 and put its folder on the PATH.")
    INSTALLER.unlink(missing_ok=True)  # so that a failed build leaves no earlier one to be taken for it
    folders = ["--distpath", PROGRAM.parent, "--workpath", WORK]
    python("-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *folders, "packaging/inksplit.spec")
    (WORK / "removals.nsh").write_text(removals(), "utf-8-sig")
    INSTALLER.parent.mkdir(exist_ok=True)
    version = runpy.run_path("app/inksplit/__init__.py")["__version__"]
    makensis = ["makensis", "-V2", "-WX", "-NOCD", f"-DVERSION={version}", "packaging/windows/installer.nsi"]
    run(*([] if NATIVE else ["packaging/windows/wine"]), *makensis)
    size = INSTALLER.stat().st_size
    print(f"Built {INSTALLER.resolve()}, {size / 1e6:.0f} MB.")
    if size > LARGEST:
        sys.exit(f"That is over {LARGEST / 1e6:.0f} MB; leave more out in packaging/bundle.py.")


if __name__ == "__main__":
    os.chdir(TOP)
    WORK.mkdir(parents=True, exist_ok=True)
    install_python()
    install_wheels(CACHE / "python/Lib/site-packages", "--no-dev", "--group", "packaging")
    if sys.argv[1:2] == ["test"]:
        test(sys.argv[2:])
    else:
        build()
