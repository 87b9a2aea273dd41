"""The examiner's profiles, kept between runs as copies named by their digest."""

from contextlib import suppress
from pathlib import Path

from inksplit import storage
from inksplit.basics import Refusal
from inksplit.profiles.profile import Profile, load_profile, save_profile


def _place(profile: Profile) -> Path:
    return storage.user_folder("profiles") / f"{profile.digest[:32]}.json"


def profiles() -> list[Profile]:
    """Those that can be read, by name, then the shipped sample."""

    def found(folder: Path) -> list[Profile]:
        readable = []
        for path in sorted(folder.glob("*.json")):
            with suppress(Refusal):
                readable.append(load_profile(path))
        return sorted(readable, key=lambda profile: (profile.name.casefold(), profile.date))

    return list(dict.fromkeys(found(storage.user_folder("profiles")) + found(storage.resource("samples"))))


def add(profile: Profile) -> None:
    """Keep a copy; adding a profile twice keeps one."""
    save_profile(profile, _place(profile))


def holds(profile: Profile) -> bool:
    """Whether the profile was added, and so can be removed."""
    return _place(profile).is_file()


def remove(profile: Profile) -> None:
    try:
        _place(profile).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(
            f"The profile could not be removed ({error.strerror}); check the permissions of its folder."
        ) from error
