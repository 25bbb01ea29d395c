# SPDX-License-Identifier: MIT
"""A table, written once and rendered for the terminal, Markdown or CSV. Cells always stay text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None


def text(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return f"{cell:.0f}" if abs(cell) >= 1000 else f"{cell:.1f}" if abs(cell) >= 10 else f"{cell:.2f}"
    return "".join(letter if letter.isprintable() else " " for letter in str(cell))


def escape_markdown(plain: str) -> str:
    # An underscore inside a word starts no emphasis, and names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$@#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])", r"\\\g<0>", plain)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float) for row in self.rows)

    def _aligned(self, cells: list[list[str]]) -> list[list[str]]:
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        pads = [str.rjust if self.is_numeric(index) else str.ljust for index in range(len(widths))]
        return [
            [pad(cell, width) for cell, pad, width in zip(row, pads, widths, strict=True)] for row in cells
        ]

    def plain(self) -> str:
        head, *body = self._aligned(
            [list(self.columns), *([text(cell) for cell in row] for row in self.rows)]
        )
        rule = ["-" * len(cell) for cell in (*head[:-1], head[-1].rstrip())]
        lines = ["  ".join(row).rstrip() for row in (head, rule, *body)]
        return "\n".join(part for part in (self.title, *lines, self.note) if part) + "\n"

    def markdown(self, level: int = 2) -> str:
        """The table under a heading of that level; 0 leaves the heading out."""
        rule = ["--:" if self.is_numeric(index) else "---" for index in range(len(self.columns))]
        head, *body = ([escape_markdown(text(cell)) for cell in row] for row in (self.columns, *self.rows))
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
        note = "\\\n".join(map(escape_markdown, self.note.splitlines()))
        heading = f"{'#' * level} {escape_markdown(self.title)}" if level else ""
        return "\n\n".join(part for part in (heading, grid, note) if part) + "\n"

    def csv(self) -> str:
        output = io.StringIO()
        csv.writer(output, lineterminator="\n").writerows([self.columns, *self.rows])
        return output.getvalue()
