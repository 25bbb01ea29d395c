# SPDX-License-Identifier: MIT
"""From sources to objects, linked images, host libraries and exports."""
