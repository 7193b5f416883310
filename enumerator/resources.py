"""Where the shipped `data/` and `jobs/` folders are."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """A wheel holds the folder inside the package; a checkout holds it beside the package."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
