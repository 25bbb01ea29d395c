# SPDX-License-Identifier: MIT
"""Measuring the modes of operation."""

from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.simulate.rows import Row


def measure(kernel: Kernel, chip: Chip) -> list[Row]:
    """The verified mode rows of one kernel on one chip."""
    return []
