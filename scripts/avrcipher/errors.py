# SPDX-License-Identifier: MIT
"""The errors that reach users. Each carries the command's exit status."""

import difflib
from collections.abc import Iterable


class AvrcipherError(Exception):
    """Bad usage or input, or a missing baseline or tool."""

    exit_status = 2


class BuildError(AvrcipherError):
    """The compiler, assembler or linker refused. `log` is all that it said."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class DoesNotFit(AvrcipherError):
    """The program needs more flash or RAM than the chip has."""


class WrongAnswer(AvrcipherError):
    """A function ran to its end, and its output was wrong."""

    exit_status = 1


class Regression(AvrcipherError):
    """A figure differs from its baseline."""

    exit_status = 1


class Fault(AvrcipherError):
    """Simulated code failed a check. `kind` names the check."""

    BROKEN_RULES = frozenset(
        {"saved_register", "zero_register", "interrupt_flag", "secret_branch", "secret_address", "trace"}
    )

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
        self.exit_status = 1 if kind in self.BROKEN_RULES else 3

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def unknown(what: str, name: str, known: Iterable[str], see: str = "") -> AvrcipherError:
    """An error for a name that is not among `known`. `see` stands in for a list too long to print."""
    choices = list(known)
    close = difflib.get_close_matches(name.lower(), choices, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    return AvrcipherError(
        f"unknown {what} {name!r}.{guess} " + (see or f"Choose from: {', '.join(choices)}.")
    )
