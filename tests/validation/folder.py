"""A folder of real data, laid out as docs/validation.md describes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from inksplit.basics import Refusal
from inksplit.storage import reading

KINDS = ("pens", "pages", "devices")


class About(msgspec.Struct, forbid_unknown_fields=True):
    credit: str  # what the data are and whose, to follow "The real pens are"
    tuned: bool = False  # whether they were used in developing the method


@dataclass(frozen=True)
class Real:
    """One of the folder's subfolders."""

    path: Path
    about: About

    @property
    def members(self):
        """Its own subfolders, one for each page or device."""
        if found := sorted(path for path in self.path.glob("[!.]*") if path.is_dir()):
            return found
        raise Refusal(f"{self.path} holds no folders; give it one for each of the {self.path.name}.")

    def described(self, subject):
        """A sentence or two that credit the data."""
        tuned = " They were used in development, so others may fare worse." * self.about.tuned
        return f"{subject} {self.about.credit.rstrip('. ')}.{tuned}"


def read_folder(folder):
    """Those of its subfolders that are there, by name."""
    present = [kind for kind in KINDS if (folder / kind).is_dir()]
    if not present:
        raise Refusal(f"{folder} holds no folder called {', '.join(KINDS)}; see docs/validation.md.")
    try:
        with reading(folder / "about.toml") as file:
            about = msgspec.convert(tomllib.loads(file.read().decode("utf-8-sig")), dict[str, About])
    except (ValueError, msgspec.ValidationError) as error:
        raise Refusal(f"about.toml could not be read ({error}); see docs/validation.md.") from error
    for kind in set(present) - set(about):
        raise Refusal(f'about.toml does not describe the {kind}; add a line such as {kind}.credit = "ours".')
    return {kind: Real(folder / kind, about[kind]) for kind in present}
