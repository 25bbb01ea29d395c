# SPDX-License-Identifier: MIT
"""Stored figures, measured and published, and comparisons with them."""
