# SPDX-License-Identifier: MIT
"""Showing results: tables for the terminal, Markdown and CSV, plots, and the HTML report."""
