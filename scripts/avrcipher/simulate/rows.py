# SPDX-License-Identifier: MIT
"""The unit of measurement: one function, or one program, of one kernel on one chip."""

import bisect
from collections import Counter
from collections.abc import Sequence

import msgspec

from avrcipher.build.elf import Image
from avrcipher.build.link import Footprint
from avrcipher.catalogue import chips
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.simulate.program import Call

STEPS = ("sub", "add_key", "mix", "permute", "schedule", "io", "saves", "loop")


class Row(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """docs/method.md defines each field. A figure that does not apply is None."""

    cipher: str
    profile: str
    mcu: str
    function: str
    bytes: int = 0
    compiled: bool = False
    unfit: str | None = None
    cycles: int | None = None
    cycles_avrxt: int | None = None
    code: int | None = None
    tables: int | None = None
    padding: int | None = None
    sram: int | None = None
    sram_padding: int | None = None
    context: int | None = None
    stack: int | None = None
    traces: int | None = None
    steps: dict[str, int] | None = None

    @property
    def key(self) -> tuple[str, str, str, str, int]:
        return self.cipher, self.profile, self.mcu, self.function, self.bytes

    @property
    def label(self) -> str:
        length = f" ({self.bytes} bytes)" if self.bytes else ""
        return f"{self.cipher} {self.profile} {self.function}{length} on {self.mcu}"

    @property
    def flash(self) -> int | None:
        return None if self.code is None or self.tables is None else self.code + self.tables


def steps_of(image: Image, call: Call) -> dict[str, int] | None:
    """A profiled call's cycles by step. Each instruction belongs to the last `_step` above it."""
    markers = sorted(
        (symbol.address, int(symbol.name.split(".")[2]), symbol.name.split(".")[1])
        for symbol in image.symbols
        if symbol.name.startswith("avrcipher_step.")
    )
    spent: Counter[str] = Counter()
    for address, (_, cycles) in call.profile.items():
        if index := bisect.bisect_right(markers, address, key=lambda marker: marker[0]):
            spent[markers[index - 1][2]] += cycles
    return dict(sorted(spent.items())) or None


def make_row(
    kernel: Kernel,
    chip: Chip,
    function: str,
    size: Footprint,
    calls: Sequence[Call] = (),
    *,
    length: int = 0,
    context: int | None = None,
    compiled: bool = False,
    unfit: str | None = None,
    steps: dict[str, int] | None = None,
) -> Row:
    """A row with the worst figures among `calls`. Set `compiled` if any C was linked beside the kernel."""
    estimates = [call.cycles_avrxt for call in calls if chip.name == chips.DEFAULT]
    return Row(
        cipher=kernel.cipher.id,
        profile=kernel.profile,
        mcu=chip.name,
        function=function,
        bytes=length,
        compiled=compiled or kernel.compiled,
        unfit=unfit,
        cycles=max((call.cycles for call in calls), default=None),
        cycles_avrxt=max(estimates, default=None),
        code=size.code,
        tables=size.tables,
        padding=size.padding,
        sram=size.sram,
        sram_padding=size.sram_padding,
        context=context,
        stack=max((call.stack for call in calls), default=None),
        traces=len({call.trace for call in calls}) or None,
        steps=steps,
    )
