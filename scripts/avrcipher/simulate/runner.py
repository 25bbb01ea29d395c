# SPDX-License-Identifier: MIT
"""One simulated chip, through the C runner in sim/."""

import functools
import re
from typing import Any

from cffi import FFI

from avrcipher import files, paths
from avrcipher.build import elf, host, listing
from avrcipher.catalogue.chips import Chip
from avrcipher.errors import AvrcipherError, Fault

_VERDICT = "avrcipher_verify"

HERTZ = 16_000_000
NOWHERE = 0xFFFFFFFF
"""A flash address that no program reaches."""


@functools.cache
def library() -> tuple[FFI, Any]:
    ffi = FFI()
    ffi.cdef(re.sub(r"(?m)^#.*", "", files.read_text(paths.SIM / "runner.h")))
    return ffi, ffi.dlopen(str(host.runner_library()))


def _features(chip: Chip, lib: Any) -> int:
    mega = lib.SIM_HAS_MUL | lib.SIM_HAS_JMP
    features: dict[int, int] = {
        25: 0,
        35: lib.SIM_HAS_JMP,
        4: lib.SIM_HAS_MUL,
        5: mega,
        51: mega | lib.SIM_HAS_ELPM,
        6: mega | lib.SIM_HAS_ELPM | lib.SIM_HAS_EIJMP,
    }
    return features[chip.architecture]


class Runner:
    """A chip with an image loaded. `sim` is the struct of sim/runner.h; the views are its arrays."""

    def __init__(self, image: elf.Image, chip: Chip, hertz: int = HERTZ) -> None:
        self.image, self.chip = image, chip
        self.ffi, self.lib = library()
        opened = self.lib.sim_open(
            chip.name.encode(), _features(chip, self.lib), hertz, image.flash, image.start, len(image.flash)
        )
        if opened == self.ffi.NULL:
            raise AvrcipherError(f"this simavr ({host.simavr_version()}) cannot run {chip.name}")
        self.sim: Any = self.ffi.gc(opened, self.lib.sim_close)
        self.static_end = max(image.static_end, chip.ram_start)
        self.sim.ram_start = chip.ram_start
        self.sim.code_end = image.code_end
        self.sim.stack_floor = self.static_end
        self.data, self.access, self.secret = (
            memoryview(self.ffi.buffer(array, self.sim.ram_end + 1))
            for array in (self.sim.data, self.sim.access, self.sim.secret)
        )
        if image.eeprom:
            self.lib.sim_load_eeprom(self.sim, self.ffi.new("uint8_t[]", image.eeprom), len(image.eeprom))

    def symbol(self, name: str) -> elf.Symbol:
        found = self.image.by_name.get(name)
        if not found or found.kind == "constant":
            raise AvrcipherError(
                f"the program has no symbol {name!r}. Check its spelling, "
                "and that it was not inlined or dropped."
            )
        return found

    def span(self, name: str) -> slice:
        """Where a variable or table lies, in its own address space."""
        symbol = self.symbol(name)
        if not symbol.size:
            raise AvrcipherError(f"{name} has no size. In assembly, give it a .size directive.")
        start = symbol.address % elf.DATA
        return slice(start, start + symbol.size)

    def mark_secret(self, name: str) -> None:
        span = self.span(name)
        in_flash = self.symbol(name).address < elf.DATA
        if (
            span.stop > (self.chip.flash if in_flash else len(self.data))
            or self.symbol(name).address >> 16 > 0x80
        ):
            raise AvrcipherError(f"{name} is in neither flash nor RAM, so it cannot be followed as a secret")
        masks = self.sim.flash_source if in_flash else self.sim.ram_source
        masks[span.start : span.stop] = b"\xff" * (span.stop - span.start)
        self.sim.follow_secrets = True

    def declassify(self, functions: list[int]) -> None:
        """Make the results of the functions at these addresses public, beside the verdict on a tag."""
        verdict = self.image.by_name.get(_VERDICT)
        addresses = [*functions, verdict.address] if verdict else functions
        most = self.lib.SIM_MOST_DECLASSIFIED
        if len(addresses) > most:
            raise AvrcipherError(f"at most {most} functions can have their results declared public")
        self.sim.declassified = addresses + [0] * (most - len(addresses))

    def text(self, pointer: Any) -> str:
        return bytes(self.ffi.string(pointer)).decode() if pointer else ""  # type: ignore[arg-type]

    def fault(self, note: str = "") -> Fault:
        """The fault that the runner has just recorded."""
        where = listing.describe(self.image, self.sim.fault_pc)
        return Fault(self.text(self.sim.fault), f"{self.text(self.sim.detail)}{note}, at {where}")

    def profile(self) -> dict[int, tuple[int, int]]:
        """Times executed and cycles spent, by address, since sim_profile."""
        first, words = self.image.start // 2, (self.image.code_end - self.image.start) // 2
        counts: Any = self.ffi.unpack(self.sim.count_at + first, words)
        cycles = self.sim.cycles_at + first
        return {2 * (first + word): (count, cycles[word]) for word, count in enumerate(counts) if count}
