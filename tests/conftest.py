import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's settings, profiles and recovery files."""
    monkeypatch.setenv("INKSPLIT_HOME", str(tmp_path_factory.mktemp("home")))
