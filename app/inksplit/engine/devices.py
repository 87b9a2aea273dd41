"""Which device made a page, and which profile reads it, in an analysis of several pages."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from inksplit.case.evidence import Id
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.engine.kind import with_settings
from inksplit.imaging.scan import Scan
from inksplit.profiles.profile import Profile
from inksplit.storage import from_json, to_json


def named_in_file(scan: Scan) -> str:
    """The make and model, or nothing for a file that names none."""
    from PIL import ExifTags, Image

    with (
        suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError),
        Image.open(scan.path) as picture,
    ):
        tags = Image.Image.getexif(picture)  # a PNG's own method would decode all of it
        words = (str(tags.get(tag, "")).strip("\0 ") for tag in (ExifTags.Base.Make, ExifTags.Base.Model))
        return " ".join(words).strip()
    return ""


def device_of(page: Page, in_file: str) -> str:
    """The examiner's word comes before the file's."""
    return " ".join((page.device.strip() or in_file).casefold().split())


def own_profile(analysis: Analysis, page: Id) -> Profile | None:
    """The profile given to this page alone, which takes the place of the analysis's."""
    plain: Any = analysis.settings.get("profiles", {}).get(str(page))
    return plain and from_json(to_json(plain), Profile)


def with_own_profile(analysis: Analysis, page: Id, profile: Profile | None) -> Analysis:
    profiles = {key: each for key, each in analysis.settings.get("profiles", {}).items() if key != str(page)}
    return with_settings(analysis, profiles=profiles | ({str(page): profile} if profile else {}))


def for_page(analysis: Analysis, page: Id) -> Analysis:
    return replace(analysis, profile=own_profile(analysis, page) or analysis.profile)
