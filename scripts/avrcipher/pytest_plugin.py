# SPDX-License-Identifier: MIT
"""The pytest plugin: the fixtures `avr_build` and `avr_baseline`.

pytest loads this into every session on the machine, so the harness is imported only on use.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from avrcipher.testing import Baseline, Program

_IMPROVED = "avrcipher_improved"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("avrcipher")
    group.addoption(
        "--avr-baseline",
        type=Path,
        metavar="FILE",
        help=(
            "the file behind the avr_baseline fixture (default: "
            "avrcipher-baseline.json in the root directory)"
        ),
    )
    group.addoption("--avr-update", action="store_true", help="accept the measured figures as the baseline")


@pytest.fixture
def avr_build(request: pytest.FixtureRequest) -> Callable[..., Program]:
    """avrcipher.testing.build, with paths taken from the folder of the test's file."""
    from avrcipher.testing import build

    def build_here(*sources: str | Path, **options: Any) -> Program:
        return build(*(request.path.parent / source for source in sources), **options)

    return build_here


@pytest.fixture
def avr_baseline(request: pytest.FixtureRequest) -> Baseline:
    """The project's baseline file. `avr_baseline.check(call)` fails on one more cycle or byte."""
    from avrcipher.testing import Baseline

    config = request.config
    chosen = config.getoption("--avr-baseline")
    return Baseline(
        config.invocation_params.dir / chosen if chosen else config.rootpath / "avrcipher-baseline.json",
        update=config.getoption("--avr-update"),
        on_improvement=lambda message: request.node.user_properties.append((_IMPROVED, message)),
    )


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for report in terminalreporter.stats.get("passed", []):
        for name, message in getattr(report, "user_properties", []):
            if name == _IMPROVED:
                terminalreporter.write_line(f"avrcipher: {message}. Keep the gain with --avr-update.")
