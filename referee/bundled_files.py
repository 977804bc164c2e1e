"""Locates data folders, which are beside the packages in a checkout and inside `referee` in a wheel."""

from pathlib import Path


def resource_dir(name: str) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
