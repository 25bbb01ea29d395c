# SPDX-License-Identifier: MIT
"""What exists: chips, ciphers, kernels and modes, as their own source files declare them."""
