"""Fills a folder with what a function runs: our packages and the locked libraries, as source and bytecode."""

import hashlib
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
LOCK = ROOT / "requirements.lock"
PACKAGES = ("brain_fight", "core", "handler", "infra")
# The python3.13 runtime is Amazon Linux 2023, which has glibc 2.34.
PLATFORMS = {"arm64": "aarch64-manylinux_2_34", "x86_64": "x86_64-manylinux_2_34"}

UNUSED = (
    "bin",
    ".lock",
    "boto3/data",
    "boto3/examples",
    "botocore/data/dynamodb/*/examples-*",
    "*/tests",
    "*/benchmarks",
    "*.dist-info/RECORD",
    "*.dist-info/sboms",
    "**/*.pyi",
    "**/*.h",
)


def build(folder: Path, architecture: str, python: str) -> None:
    """`python` is any Python 3.13: bytecode depends on the version, not on the machine."""
    left_out = shutil.ignore_patterns("__pycache__", ".*")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=left_out)
    shutil.rmtree(folder / "infra/aws")
    _compile(folder, python)
    shutil.copytree(_libraries(architecture, python), folder, dirs_exist_ok=True)


def _libraries(architecture: str, python: str) -> Path:
    """Made once for both functions and all later builds, until the lock or this recipe changes."""
    recipe = hashlib.sha256(LOCK.read_bytes() + Path(__file__).read_bytes()).hexdigest()[:12]
    libraries = ROOT / ".aws-sam/libraries" / f"{architecture}-{recipe}"
    if not libraries.exists():
        libraries.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=libraries.parent) as scratch:
            draft = Path(scratch, "draft")
            _install(draft, architecture, python)
            _prune(draft)
            _compile(draft, python)
            with suppress(OSError):  # another build got there first
                draft.rename(libraries)
    return libraries


def _install(folder: Path, architecture: str, python: str) -> None:
    command = [str(Path(sys.executable).with_name("uv")), "pip", "install", "--quiet", "--python", python]
    command += ["--python-platform", PLATFORMS[architecture], "--only-binary", ":all:", "--link-mode", "copy"]
    subprocess.run([*command, "--no-deps", "-r", LOCK, "--target", folder], check=True)


def _prune(folder: Path) -> None:
    services = [path for path in (folder / "botocore/data").iterdir() if path.is_dir() and path.name != "dynamodb"]
    for path in services:
        shutil.rmtree(path)
    for pattern in UNUSED:
        for path in list(folder.glob(pattern)):
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _compile(folder: Path, python: str) -> None:
    # Lambda cannot write bytecode, and zipping changes the times that ordinary bytecode is checked against.
    options = ["-q", "-j0", "--invalidation-mode", "unchecked-hash", "-s", str(folder), "-p", "/var/task"]
    subprocess.run([python, "-m", "compileall", *options, folder], check=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]), sys.argv[2], sys.argv[3])
