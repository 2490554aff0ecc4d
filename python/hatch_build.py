"""Puts the program in the wheel.

ODDWALK_PROGRAM names the program's file, ODDWALK_TARGET its GOOS/GOARCH, and ODDWALK_VERSION the release.
With no program the wheel is pure Python, and finds one on PATH.
"""

import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION = os.environ.get("ODDWALK_VERSION", "0.dev0")

# On Linux the program is linked statically, so it runs with any C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        licence = Path(self.root).parent / "LICENSE"
        if licence.exists():
            build_data["extra_metadata"][str(licence)] = "LICENSE"
        if "ODDWALK_PROGRAM" not in os.environ:
            return
        program = Path(os.environ["ODDWALK_PROGRAM"])
        build_data["force_include"][str(program)] = f"oddwalk/bin/{program.name}"
        build_data["tag"] = "py3-none-" + PLATFORMS[os.environ["ODDWALK_TARGET"]]
        build_data["pure_python"] = False
