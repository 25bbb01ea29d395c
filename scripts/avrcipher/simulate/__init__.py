# SPDX-License-Identifier: MIT
"""Running built code on simulated chips: checked calls, whole firmware, and the benchmark."""
