"""Programs that some tests need and pip cannot supply. Without one those tests are skipped, except in CI."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def lacking(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def node_project(folder, *, version=20):
    """Installs the packages that `folder` locks, and gives the path of Node.js."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not (node and npm) or int(subprocess.check_output([node, "-p", "parseInt(process.versions.node)"])) < version:
        lacking(f"Node.js {version} or later")
    lock, installed = Path(folder, "package-lock.json"), Path(folder, "node_modules", ".package-lock.json")
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
            # Some install scripts download binaries that no lock file covers.
            install = [npm, "ci", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(install, cwd=folder, check=True)
    return node
