# SPDX-License-Identifier: MIT
"""The `avrcipher` command. Each subcommand is a module with `add_arguments` and `run`."""
