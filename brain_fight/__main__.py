"""The entry point of the `brain-fight-mcp` command."""

import os
import sys


def main() -> None:
    _prefer_installed_packages()
    from handler import cli

    cli.main()


def _prefer_installed_packages() -> None:
    """A client starts us in the user's project, with its PYTHONPATH, and that project may have a `core` of its own."""
    theirs = {os.path.realpath(entry) for entry in (os.curdir, *os.environ.get("PYTHONPATH", "").split(os.pathsep))}
    theirs.discard(os.path.realpath(f"{__file__}/../.."))
    sys.path.sort(key=lambda entry: os.path.realpath(entry) in theirs)


if __name__ == "__main__":
    main()
