import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """Fitted libraries are shared by the whole run, and never touch the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AIRGLYPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real drawings."""
    if not os.environ.get("AIRGLYPH_DATA"):
        pytest.skip("AIRGLYPH_DATA is unset, so there are no real drawings")
    return Path(os.environ["AIRGLYPH_DATA"])
