import pytest

from tests.command import hexhaust


@pytest.fixture(scope="session")
def census_db(tmp_path_factory):
    """The diamond's census. Shared, so change nothing in it."""
    folder = tmp_path_factory.mktemp("census")
    hexhaust("ninehex", "census", "--out", folder)
    return folder
