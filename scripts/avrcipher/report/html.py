# SPDX-License-Identifier: MIT
"""The report as one HTML file, which needs nothing beside it."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from avrcipher.report import plots, table
from avrcipher.report.reproduction import Section
from avrcipher.report.table import Table


def render(
    sections: Sequence[Section], drawn: Mapping[str, str], overview: Sequence[Table | plots.Plot] = ()
) -> str:
    """`drawn` holds the SVG of every plot, by name."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["cell"] = table.text
    environment.filters["image"] = lambda plot: base64.b64encode(drawn[plot.name].encode()).decode()
    return environment.get_template("report.html").render(
        overview=overview, papers=[(section, plots.of_section(section)) for section in sections]
    )
