# SPDX-License-Identifier: MIT
"""Where the sources, the results and the build cache are, in a checkout or an installed copy."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent

INSTALLED = (_PACKAGE / "data").is_dir()
ROOT = _PACKAGE / "data" if INSTALLED else _PACKAGE.parents[1]
ASM = ROOT / "asm"
C_REF = ROOT / "c_ref"
HARNESS = ROOT / "harness"
SIM = ROOT / "sim"
RESULTS = ROOT / "results"


def cache() -> Path:
    """The folder for build products. It is never inside an installation."""
    if chosen := os.environ.get("AVRCIPHER_CACHE"):
        return Path(chosen).resolve()
    return platformdirs.user_cache_path("avrcipher") if INSTALLED else ROOT / "build"
