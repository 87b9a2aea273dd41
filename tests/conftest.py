import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it, before numpy loads

import pytest

import pages

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's settings, profiles and recovery files."""
    monkeypatch.setenv("INKSPLIT_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def scan(tmp_path):
    return pages.write(tmp_path / "scan.tif", pages.page())


@pytest.fixture
def masks(tmp_path):
    return pages.write_masks(tmp_path / "masks.png")
