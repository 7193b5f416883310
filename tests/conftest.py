import os

import pytest
from hypothesis import settings

from enumerator.cli.progress import show_progress

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in ("HEXHAUST_DB", "RAY_ADDRESS"):
    os.environ.pop(name, None)

show_progress()

pytest.register_assert_rewrite("tests.command")
pytest_plugins = ["tests.runner.fixtures"]


def _solved(folder, **reading):
    from enumerator.ninehex.model.reading import parse_reading
    from enumerator.ninehex.search.job import NineHexJob
    from enumerator.runner.driver import run_job

    run_job(NineHexJob(parse_reading(**reading)), str(folder), in_process=True)
    return folder


@pytest.fixture(scope="session")
def default_db(tmp_path_factory):
    """The default reading's tables. Shared, so copy them before changing anything."""
    return _solved(tmp_path_factory.mktemp("default"))


@pytest.fixture(scope="session")
def parallel_db(tmp_path_factory):
    """Small tables, of a cover with prize arrangements, under rest free. Shared too."""
    return _solved(tmp_path_factory.mktemp("parallel"), cover="NE,NE,NE,NE,NE,NE,NE,NE,NE", rest="free")
