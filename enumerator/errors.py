"""The failures that a user is told about in a sentence, without a traceback."""


class HexhaustError(Exception):
    """The work could not be done. The command line exits with 1."""


class InputError(HexhaustError, ValueError):
    """The request itself is wrong. The command line exits with 2."""
