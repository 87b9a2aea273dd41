"""InkSplit for programs: the command line's operations as functions. Bad input raises Refusal.

Reports and exhibits need Qt, so they are in `inksplit.report`.
"""

from importlib import import_module
from typing import Any

# Each module is loaded when one of its names is first used, so that no job waits for another's libraries.
HOMES = {
    "basics": ("Cancelled", "Refusal"),
    "case.work": ("Levels",),
    "methods.cleaning.steps": ("Cleaning",),
    "engine.result": ("Result",),
    "profiles.profile": ("Profile", "load_profile", "save_profile"),
    "profiles.build": ("calibrate", "measure"),
    "api.running": ("Details", "pixels"),
    "api.conversion": ("convert",),
    "api.separation": ("separate", "suggest"),
    "api.comparison": ("compare", "entries", "inks", "survey"),
    "case.bench": ("Annotation", "Orientation", "Scale"),
    "api.bench": ("annotate",),
    "api.captures": ("align",),
    "api.review": ("comment", "hand_over", "sign_off"),
    "api.cases": ("batch", "recompute", "verify"),
}
__all__ = [name for names in HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in HOMES.items():
        if name in names:
            return getattr(import_module(f"inksplit.{home}"), name)
    raise AttributeError(name)
