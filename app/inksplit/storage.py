"""Files on disk: atomic writing, hashing, JSON, and where the program's own files live."""

import errno
import hashlib
import json
import os
import secrets
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import MISSING, Field, fields, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np

from inksplit.basics import Refusal

T = TypeVar("T")
MAX_PATH = 260  # Windows calls a path this long missing, unless an administrator has allowed long paths
DRAFT = ".inksplit-{}.part"
SETTLED = 1.0  # seconds; a file newer than this may not have been locked by its writer yet
# Unlike Path's methods, these never raise, even for an over-long name or a forbidden folder.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir

_held: set[Path] = set()
# Within `together`: what keeps the drafts from taking their places, and those drafts by their targets.
_waiting = ContextVar[tuple[ExitStack, dict[Path, Path]] | None]("waiting", default=None)


def _remedy(error: OSError, path: Path) -> str:
    """What to do about a failure to write `path`."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "free some space or choose another drive"
    if isinstance(error, PermissionError) and is_file(path):
        return "close it if it is open in another program, or choose another name"
    longest = max(len(str(Path(name).absolute())) for name in (path, error.filename or path))
    if error.errno == errno.ENAMETOOLONG or (sys.platform == "win32" and longest >= MAX_PATH):
        return "choose a shorter name, or a folder with a shorter path"
    return "choose another name or folder"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(f"{path.name} could not be written ({cause}); {_remedy(error, path)}.") from error


def _lock(file: BinaryIO) -> None:
    """The system lets go when the program ends, however it ends. Windows never deletes an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def holding(path: Path) -> Iterator[BinaryIO]:
    """A new file that lasts for the block. If the program is killed, `remove_abandoned` can tell."""
    file = path.open("x+b")
    _held.add(path)
    try:
        with file:
            with suppress(OSError):  # a drive without locks, where nothing is then taken for abandoned
                _lock(file)
            yield file
    finally:
        _held.discard(path)
        path.unlink(missing_ok=True)


def remove_abandoned(path: Path) -> bool:
    """Delete a file made by `holding` if its program has ended. Gives whether it did."""
    with suppress(OSError):
        if path not in _held and is_file(path) and time.time() - path.stat().st_mtime > SETTLED:
            with path.open("r+b") as file:
                _lock(file)
            path.unlink()
            return True
    return False


def _check_replaceable(path: Path) -> os.stat_result | None:
    """Gives the facts of the file there, if there is one. Renaming over it would ignore its protection."""
    try:
        facts = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(facts.st_mode):
        raise Refusal(f"{path.name} is a folder or a device, not a file; choose another name.")
    if not (facts.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise Refusal(f"{path.name} is write-protected; choose another name.")
    path.open("r+b").close()  # fails where another program holds it
    return facts


@contextmanager
def _draft(path: Path) -> Iterator[BinaryIO]:
    with _writing(path):
        old = _check_replaceable(path)
        for left in path.parent.glob(DRAFT.format("*")):
            remove_abandoned(left)
        with holding(draft := path.with_name(DRAFT.format(secrets.token_hex(6)))) as file:
            if old and sys.platform != "win32":  # before anything is written, since it may be private
                with suppress(OSError):
                    draft.chmod(stat.S_IMODE(old.st_mode))
                    os.chown(draft, -1, old.st_gid)
            yield file
            if sys.platform == "win32":  # which renames no open file
                file.close()
            draft.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, with its permissions, only once it is whole and on the disk."""
    with ExitStack() as own:
        file = own.enter_context(_draft(path))
        yield file
        file.flush()
        os.fsync(file.fileno())
        if waiting := _waiting.get():
            waiting[0].push(own.pop_all())
            waiting[1][path] = Path(file.name)


@contextmanager
def together() -> Iterator[None]:
    """No file that this thread writes in the block takes its place until all of them are whole."""
    with ExitStack() as drafts:
        drafts.callback(_waiting.reset, _waiting.set((drafts, {})))
        yield


@contextmanager
def claiming(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """A name that nothing has, in any letter case, and that no other claim gets during the block."""
    for number in count(1):
        path = folder / f"{stem}{f'-{number}' * (number > 1)}{suffix}"
        name = path.name.casefold()
        with _writing(path), ExitStack() as claim:
            marker = DRAFT.format(hashlib.sha256(os.fsencode(name)).hexdigest()[:16])
            remove_abandoned(folder / marker)
            try:
                claim.enter_context(holding(folder / marker))
            except FileExistsError:
                continue
            if name not in map(str.casefold, os.listdir(folder)):  # noqa: PTH208
                yield path
                return


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    if is_folder(path):
        raise Refusal(f"{path.name or path} is a folder; name the files in it instead.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(
            f"{path.name or path} could not be opened ({error.strerror}); check its name and permissions."
        ) from error
    with file:
        yield file


def protect(target: Path, sources: Iterable[Path]) -> None:
    """Refuse to write over an input, under whatever name or link it is reached, or over a protected file."""
    for source in sources:
        if exists(target) and exists(source) and target.samefile(source):
            raise Refusal(f"Writing there would overwrite the input {source.name}; choose another name.")
    with _writing(target):
        _check_replaceable(target)


def sha256(path: Path) -> str:
    """Within `together`, of what is about to take that name."""
    waiting = _waiting.get()
    with reading(waiting[1].get(path, path) if waiting else path) as file:
        try:
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        except OSError as error:
            raise Refusal(f"{path.name} could not be read ({error.strerror}); check its drive.") from error


class Blob:
    """Bytes that a file keeps apart from its JSON, once however often they are used, under their SHA-256."""

    def __init__(self, data: bytes) -> None:
        self.data, self.digest = data, hashlib.sha256(data).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)


def to_plain(value: object, blobs: set[Blob] | None = None) -> Any:
    """Frozen values and their arrays, as JSON's own types. The blobs met on the way are added to `blobs`."""

    def plain(part: Any) -> Any:
        if not isinstance(part, Blob):
            return part.tolist()
        if blobs is not None:
            blobs.add(part)
        return part.digest

    return msgspec.to_builtins(value, enc_hook=plain)


def to_json(value: object, blobs: set[Blob] | None = None) -> bytes:
    """Bytes of a file's name that are not text become "?"; evidence is found by its hash all the same."""
    text = json.dumps(to_plain(value, blobs), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="replace")


def from_json(data: bytes, kind: type[T], blobs: Callable[[str], Blob] | None = None) -> T:
    """Arrays come back as float64. Raises msgspec.DecodeError where the data is not a `kind`."""

    def rebuilt(wanted: type, plain: Any) -> object:
        return blobs(plain) if blobs and wanted is Blob else np.array(plain, np.float64)

    return msgspec.json.decode(data, type=kind, dec_hook=rebuilt)


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _essence(value: Any) -> object:
    """Without the fields that hold their defaults, so that a field added to the format alters no hash."""
    if isinstance(value, (tuple, list)):
        return [each if type(each) is int else _essence(each) for each in value]
    if not is_dataclass(value):
        return value.tolist() if isinstance(value, np.ndarray) else value
    parts = ((each, _essence(getattr(value, each.name))) for each in fields(value))
    return {each.name: part for each, part in parts if part != _essence(_default(each))}


def digest_of(value: object) -> str:
    """The SHA-256 of a value's JSON, with keys sorted, defaults left out, and 2.0 written as 2."""

    def number(text: str) -> float:
        return int(exact) if (exact := float(text)).is_integer() else exact

    plain = json.loads(to_json(_essence(value)), parse_float=number)
    return hashlib.sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def resource(name: str) -> Path:
    """A shipped file: inside the package when installed, at the top of the repository in a checkout."""
    package = Path(__file__).parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parents[1] / "resources") / name


def user_folder(name: str) -> Path:
    """A folder of this user's settings, profiles or recovery files. INKSPLIT_HOME moves them all."""
    from platformdirs import user_data_path

    folder = Path(os.environ.get("INKSPLIT_HOME") or user_data_path("InkSplit", appauthor=False)) / name
    with suppress(OSError):  # writing into it is then refused, with the cause
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder
