# SPDX-License-Identifier: MIT
"""Reading known-answer files in NIST's .rsp form, as NIST ships them and as people save them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from avrcipher import files
from avrcipher.errors import AvrcipherError

_FIELD = re.compile(r"([A-Za-z][\w-]*)\s*=\s*(.*)")
_DATA = "KEY|IV|PLAINTEXT|CIPHERTEXT|PT|CT"
_DAMAGED_FIELD = re.compile(rf"(?i)({_DATA})\b[\s:]*((0x)?[0-9a-f]{{2}}[\s,:]*)*|(0x)?[0-9a-f]{{8,}}")
_ALIASES = {"PT": "PLAINTEXT", "CT": "CIPHERTEXT"}


def parse_hex(text: str) -> bytes:
    """Hex in either case, with or without 0x, spaces, commas or colons."""
    digits = re.sub(r"(?i)\b0x|[\s,:]", "", text)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise ValueError(f"holds {stray[0]!r}, which is not a hex digit")
    if len(digits) % 2:
        raise ValueError(f"has an odd number of hex digits ({len(digits)})")
    return bytes.fromhex(digits)


@dataclass
class Record:
    """One case. Names are in upper case; PT and CT also answer to PLAINTEXT and CIPHERTEXT."""

    path: Path
    line: int
    section: str
    """The last [TITLE] above it, in upper case."""
    fields: dict[str, str] = field(default_factory=dict)
    """Its own fields, over those that a [NAME = value] line or a block with no COUNT set for what follows."""
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def error(self, problem: str, name: str = "") -> AvrcipherError:
        return AvrcipherError(f"{self.path}:{self.lines.get(name, self.line)}: {problem}")

    def hex(self, name: str) -> bytes:
        name = name.upper()
        if name not in self.fields:
            raise self.error(f"the record has no {name}")
        try:
            return parse_hex(self.fields[name])
        except ValueError as error:
            raise self.error(f"{name} {error}", name) from error

    def set(self, name: str, value: str, line: int) -> None:
        for spelling in (name, _ALIASES.get(name, name)):
            self.fields[spelling], self.lines[spelling] = value, line


def _blocks(path: Path) -> Iterator[tuple[Record, bool]]:
    """Runs of fields, and whether each was a [header].

    A run ends at a header, at COUNT or where a name repeats. Blank lines end none, because
    some editors put one after every line.
    """
    block, section = Record(path, 0, ""), ""
    for number, raw in enumerate([*files.read_text(path).split("\n"), "[]"], 1):
        line = re.sub(r"#.*|//.*", "", raw).replace("\ufeff", "").strip()
        header = line.startswith("[") and line.endswith("]")
        assigned = _FIELD.fullmatch(line)
        name = assigned[1].upper() if assigned else ""
        if block.fields and (header or name == "COUNT" or name in block.fields):
            yield block, False
            block = Record(path, 0, "")
        if header and "=" in line:
            settings = Record(path, number, section)
            for each in filter(None, (_FIELD.fullmatch(part.strip()) for part in line[1:-1].split(","))):
                settings.set(each[1].upper(), each[2], number)
            yield settings, True
        elif header:
            section = line[1:-1].strip().upper()
        elif assigned:
            block.line, block.section = block.line or number, section
            block.set(name, assigned[2], number)
        elif _DAMAGED_FIELD.fullmatch(line):
            raise AvrcipherError(f"{path}:{number}: expected NAME = HEX, all on one line")


def records(path: Path) -> list[Record]:
    """Every case in the file. Lines that are neither fields nor headers are titles, and are ignored."""
    blocks = list(_blocks(path))
    counted = any("COUNT" in block.fields for block, _ in blocks)
    found, shared = [], Record(path, 0, "")
    for block, header in blocks:
        has_result = "CIPHERTEXT" in block.fields or "PLAINTEXT" in block.fields
        if header or (counted and "COUNT" not in block.fields and not has_result):
            shared.fields |= block.fields
            shared.lines |= block.lines
        else:
            found.append(
                Record(
                    path, block.line, block.section, shared.fields | block.fields, shared.lines | block.lines
                )
            )
    return found
