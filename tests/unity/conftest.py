import pytest

from airglyph.evaluation.bench.processes import serving
from airglyph.evaluation.poses_rig import Rig, why_no_rig


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    """The headless rig, built once."""
    if reason := why_no_rig():
        pytest.skip(f"{reason}; run `python tasks.py test unity`")
    return Rig.build(tmp_path_factory.mktemp("rig"))


@pytest.fixture(scope="module")
def address(rig):
    """A server with the default library."""
    with serving() as server:
        yield server.address
