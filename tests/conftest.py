import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in ("HEXHAUST_DB", "RAY_ADDRESS"):
    os.environ.pop(name, None)

pytest.register_assert_rewrite("tests.command")
