"""A script that stands in for Ray's worker launcher, which imports Ray only to start a new Python."""

import runpy
import sys
from unittest.mock import patch

if __name__ == "__main__":
    sys.argv = [argument for argument in sys.argv[1:] if argument not in ("--language=PYTHON", "-s", "-S")]
    # Ray would import web frameworks, to learn how to pickle their objects.
    with patch("ray.util.serialization_addons.apply"):
        runpy.run_path(sys.argv[0], run_name="__main__")
