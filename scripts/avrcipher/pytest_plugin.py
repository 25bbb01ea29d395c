# SPDX-License-Identifier: MIT
"""The pytest plugin."""
