# SPDX-License-Identifier: MIT
"""One direction of one kernel on one chip, behind the same two steps whatever its convention."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from avrcipher.build import kernels, link
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Cipher, Kernel
from avrcipher.errors import DoesNotFit, Fault, WrongAnswer
from avrcipher.simulate import reference
from avrcipher.simulate.arguments import Argument, Buffer, Pointer
from avrcipher.simulate.program import Call, Program


class BlockCipher:
    """Set a key, then transform blocks. Keys and data are secret, unless the kernel is compiled C.

    `program` is an image that already holds the kernel. Without one, the kernel is linked alone, and
    linked again whenever an input that is built into it changes. `scrambled` links that call too.
    """

    def __init__(
        self,
        kernel: Kernel,
        chip: Chip,
        direction: str,
        program: Program | None = None,
        scrambled: bool = False,
    ) -> None:
        self.kernel, self.chip, self.direction = kernel, chip, direction
        names = kernel.functions(direction) + (("encrypt_scrambled",) if scrambled else ())
        self.functions = [f"{kernel.stem}_{name}" for name in names]
        self.context = Buffer(0)
        self.calls: dict[str, list[Call]] = {name: [] for name in names}
        self._given = program
        self._built: tuple[Path, Program] | None = None
        self._key = b""

    def _load(self, block: bytes = b"") -> Program:
        if self._given:
            return self._given
        if not self._built or not self.kernel.has_context:
            built = kernels.keyed_object(self.kernel, self.chip.name, self._key, block)
            if not self._built or self._built[0] != built:
                self._built = built, Program(link.link(self.chip, [built], self.functions), self.chip)
        return self._built[1]

    @property
    def program(self) -> Program:
        """The program that ran last."""
        return self._given or (self._built[1] if self._built else self._load())

    def _call(self, name: str, *arguments: Argument, **options: Any) -> Call:
        try:
            call = self.program.call(f"{self.kernel.stem}_{name}", *arguments, **options)
        except Fault as fault:
            if fault.kind == "stack_overflow" and self.chip.ram <= 512:
                raise DoesNotFit(
                    f"data, context, buffers and stack exceed the {self.chip.ram} bytes of SRAM"
                ) from None
            raise Fault(fault.kind, f"{self.kernel} {name} on {self.chip.name} {fault.detail}") from None
        self.calls.setdefault(name, []).append(call)
        return call

    def _input(self, content: bytes) -> Buffer:
        return Buffer(content, secret=not self.kernel.compiled)

    def set_key(self, key: bytes, **options: Any) -> None:
        self._key = key
        if self.kernel.has_context:
            self.context = Buffer(kernels.context_bytes(self.kernel)[self.direction])
            self._call(f"{self.direction}_init", self.context, self._input(key).read_only(), **options)
        elif self.kernel.baked:
            self._load()

    def transform(
        self, block: bytes, in_place: bool = False, seed: Buffer | None = None, **options: Any
    ) -> bytes:
        """With a `seed`, this is encrypt_scrambled. `options` go to Program.call."""
        size = self.kernel.cipher.output_bytes
        if self.kernel.convention == "registers":
            symbols = self._load(block).image.by_name
            registers = self._call(self.direction, abi=False, **options).registers
            return bytes(registers[symbols[f"avrcipher_result_{index}"].address] for index in range(size))
        out = self._input(block.ljust(size, b"\xa5")) if in_place else Buffer(size)
        arguments: list[Buffer | Pointer] = [out, out if in_place else self._input(block).read_only()]
        if self.kernel.has_context:
            arguments.insert(0, self.context.read_only())
        if seed is None:
            self._call(self.direction, *arguments, **options)
        else:
            self._call("encrypt_scrambled", *arguments, seed, **options)
        return out.data

    def check(self, block: bytes, expected: bytes | None = None, **options: Any) -> None:
        """Transform a block, and compare it with `expected` or else with the C reference."""
        expected = expected or reference.transform(self.kernel.cipher, self.direction, self._key, block)
        found = self.transform(block, **options)
        if found != expected:
            raise WrongAnswer(
                f"{self.kernel} {self.direction} on {self.chip.name} gives {found.hex()}, "
                f"not {expected.hex()}, "
                f"for key {self._key.hex()} and block {block.hex()}"
            )

    def verify(self, inputs: Sequence[tuple[bytes, bytes]], **options: Any) -> None:
        """Check every input, in place and not, and that assembly always runs the same instructions."""
        for index, (key, block) in enumerate(inputs):
            if key != self._key or index == 0:
                self.set_key(key, **options)
            self.check(block, in_place=index % 2 == 1, **options)
        for name in () if self.kernel.compiled else self.kernel.functions(self.direction):
            if len({call.trace for call in self.calls[name]}) > 1:
                raise Fault(
                    "trace",
                    f"{self.kernel} {name} on {self.chip.name} runs other instructions for other inputs",
                )


def random_inputs(kernel: Kernel, count: int, seed: int = 0) -> list[tuple[bytes, bytes]]:
    """Seeded keys and blocks, the all-zero and all-one ones among them.

    A key or block that is built in costs a run of the assembler, so those kernels get fewer of them.
    """
    count = count if kernel.convention == "c" else min(count, 2 + count // 250)
    keys = 1 + count // 250 if kernel.baked else count
    pairs = list(_pairs(kernel.cipher, count, random.Random(seed)))
    return [(pairs[index * keys // count][0], block) for index, (_, block) in enumerate(pairs)]


def _pairs(cipher: Cipher, count: int, chance: random.Random) -> Iterator[tuple[bytes, bytes]]:
    for index in range(count):
        if index in (2, 3):
            byte = b"\0" if index == 2 else b"\xff"
            yield byte * cipher.key_bytes, byte * cipher.block_bytes
        else:
            yield chance.randbytes(cipher.key_bytes), chance.randbytes(cipher.block_bytes)
