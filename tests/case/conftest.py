import pytest

from inksplit import api


@pytest.fixture
def saved(tmp_path, scan, masks):
    """A case that a command made, with its export beside it."""
    path, details = tmp_path / "a.inksplit", api.Details(examiner="Ana")
    api.separate(scan, masks, tmp_path / "out.tif", method="density", save_case=path, details=details)
    return path
