"""Private. When an estimate's own error is not to be trusted. Imports nothing, so browsing stays quick."""

# An error above this share of the estimate means that few tilings were met.
VAGUE = 0.25


def may_be_far_too_low(estimate: float, error: float) -> bool:
    return error > estimate / 3
