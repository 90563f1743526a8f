import os
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from airglyph_capture.boards import open_boards

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """Fitted libraries are shared by the whole run, and nothing touches the user's cache or data."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRGLYPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("AIRGLYPH_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def _empty_boards(tmp_path_factory, monkeypatch):
    """Each test's servers have a data folder of their own, which they make if they need it."""
    monkeypatch.setenv("AIRGLYPH_DATA_DIR", str(tmp_path_factory.getbasetemp() / "boards" / uuid4().hex))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real drawings."""
    if not os.environ.get("AIRGLYPH_DATA"):
        pytest.skip("AIRGLYPH_DATA is unset, so there are no real drawings")
    return Path(os.environ["AIRGLYPH_DATA"])


@pytest.fixture
def store():
    """A board store in memory."""
    with open_boards(None) as store:
        yield store
