import os

import pytest

from tests.runner.ray.sealed import quiet_ray


@pytest.fixture(scope="session", autouse=True)
def laptop(tmp_path_factory):
    """This process plays the user's own machine. Returns its home folder."""
    home = tmp_path_factory.mktemp("laptop")
    os.environ.update(quiet_ray(home))
    os.environ.update(AWS_ACCESS_KEY_ID="rehearsal", AWS_SECRET_ACCESS_KEY="rehearsal")
    return home
