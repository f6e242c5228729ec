"""The build backend that pip calls: scikit-build-core, run with vidask's own compiler and libraries."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import build_sdist

__all__ = ["build_sdist", "build_wheel"]


def enter_toolchain() -> Path:
    """Installs it if need be. Gives its folder."""
    listing = subprocess.run(["bash", "packaging/with-toolchain", "env", "--null"], stdout=subprocess.PIPE, check=True)
    os.environ.clear()
    os.environb.update(entry.partition(b"=")[::2] for entry in listing.stdout.split(b"\0") if entry)
    return Path(os.environ["CMAKE_PREFIX_PATH"])


def tag_for(toolchain: Path) -> str:
    """The wheel holds every library but glibc, of which it needs the version that the compiler has."""
    (record,) = toolchain.glob("conda-meta/sysroot_linux-*.json")
    glibc = record.name.split("-")[-2].replace(".", "_")
    python = "cp312-abi3" if sys.version_info >= (3, 12) else "cp311-cp311"
    return f"{python}-manylinux_{glibc}_{platform.machine()}"


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    settings = {"wheel.tags": tag_for(enter_toolchain())} | (config_settings or {})
    # It would remember another toolchain or Python. What was compiled there is still in ccache.
    shutil.rmtree("build/wheel", ignore_errors=True)
    return build.build_wheel(wheel_directory, settings, metadata_directory)
