# SPDX-License-Identifier: MIT
"""Calling a kernel's modes on a simulated chip, with keys and data marked as secret."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from avrcipher.build import kernels, link
from avrcipher.catalogue import ciphers
from avrcipher.catalogue import modes as catalogue
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.errors import DoesNotFit, Fault
from avrcipher.simulate.arguments import Argument, Buffer, i8, secret, u8
from avrcipher.simulate.program import Call, Program


def mode_of(function: str) -> str:
    """The catalogue's name for the mode that has a call such as cfb8_encrypt_update."""
    return function.partition("_")[0].replace("cfb8", "cfb")


def _key_parts(kernel: Kernel, function: str) -> list[tuple[Kernel, str]]:
    """The kernels and directions whose contexts, side by side, make the one that `function` takes."""
    if kernel.cipher.id == "hd" and mode_of(function) == "ccmp":
        return [(ciphers.kernel("aes128", "fast"), "encrypt"), (kernel, "encrypt")]
    return [(kernel, "decrypt" if function.startswith("cbc_decrypt") else "encrypt")]


def key_bytes(kernel: Kernel, function: str) -> int:
    return sum(part.cipher.key_bytes for part, _ in _key_parts(kernel, function))


class Modes:
    """A program that holds `functions`, which must all take the same kind of context, and a key.

    Its size, like that of any firmware that calls them, includes the key set-up.
    """

    def __init__(self, kernel: Kernel, chip: Chip, functions: Sequence[str], key: bytes) -> None:
        self.kernel, self.chip, self.key = kernel, chip, key
        self.functions = list(functions)
        self.parts = [] if kernel.baked else _key_parts(kernel, functions[0])
        self.context_bytes = sum(kernels.context_bytes(part)[way] for part, way in self.parts)
        self.last: Call
        self._program: Program | None = None
        self._context: Buffer | None = None

    def _objects(self) -> list[Path]:
        defines = kernels.built_in(self.kernel.cipher, key=self.key) if self.kernel.baked else []
        needed = catalogue.sources(self.kernel, [mode_of(each) for each in self.functions])
        sources = [self.kernel.source, *(each for each in needed if each.suffix == ".S")]
        return [kernels.library_object(each, self.chip.name, defines) for each in sources]

    def _roots(self) -> list[str]:
        set_up = [f"{part.stem}_{way}_init" for part, way in self.parts]
        return [*set_up, *(f"{self.kernel.stem}_{each}" for each in self.functions)]

    def footprint(self) -> link.Footprint:
        return link.footprint(self.chip, self._objects(), self._roots())

    @property
    def program(self) -> Program:
        if not self._program:
            self._program = Program(link.link(self.chip, self._objects(), self._roots()), self.chip)
        return self._program

    def set_key(self, key: bytes) -> None:
        if key != self.key:
            self.key, self._context = key, None
            self._program = None if self.kernel.baked else self._program

    def _run(self, symbol: str, *arguments: Argument, **options: Any) -> Call:
        try:
            return self.program.call(symbol, *arguments, **options)
        except Fault as fault:
            if fault.kind == "stack_overflow":
                shortage = f"data, context, buffers and stack exceed the {self.chip.ram} bytes of SRAM"
                raise DoesNotFit(shortage) from None
            raise Fault(fault.kind, f"{symbol} on {self.chip.name} {fault.detail}") from None

    def _expand_key(self) -> Buffer:
        whole, key = Buffer(0), self.key
        for part, way in self.parts:
            context = Buffer(kernels.context_bytes(part)[way])
            self._run(f"{part.stem}_{way}_init", context, secret(key[: part.cipher.key_bytes]))
            key = key[part.cipher.key_bytes :]
            whole.data += context.data
            whole.secret_bits += context.secret_bits
        whole.blank = False
        return whole

    def call(self, function: str, *arguments: Argument, **options: Any) -> int:
        """Call with the context, if there is one, ahead of `arguments`. Returns r24 as an int8_t."""
        if self.parts:
            self._context = self._context or self._expand_key()
            arguments = (self._context.read_only(), *arguments)
        self.last = self._run(f"{self.kernel.stem}_{function}", *arguments, **{"returns": i8, **options})
        return self.last.value or 0

    def _buffers(self, data: bytes, out_bytes: int, in_place: bool) -> tuple[Buffer, Argument]:
        out = Buffer((data if in_place else b"").ljust(out_bytes, b"\xa5"), secret=True)
        return out, out if in_place else secret(data)

    def crypt(self, function: str, iv: bytes, data: bytes, in_place: bool = True, **options: Any) -> bytes:
        """A one-shot call of CTR, CBC, CFB or OFB."""
        out, source = self._buffers(data, len(data), in_place)
        self.call(function, iv, out, source, len(data), **options)
        return out.data

    def cmac(self, data: bytes, **options: Any) -> bytes:
        tag = Buffer(16)
        self.call("cmac", tag, secret(data), len(data), **options)
        return tag.data

    def ccm(
        self,
        function: str,
        nonce: bytes,
        aad: bytes,
        data: bytes,
        tag_bytes: int,
        in_place: bool = True,
        **options: Any,
    ) -> tuple[int, bytes]:
        """The result and the output of ccm_seal or ccm_open."""
        length = len(data) - (tag_bytes if function == "ccm_open" else 0)
        out_bytes = length + (tag_bytes if function == "ccm_seal" else 0)
        out, source = self._buffers(data, out_bytes, in_place)
        lead = (nonce, u8(len(nonce)), secret(aad), len(aad))
        result = self.call(function, *lead, out, source, length, u8(tag_bytes), **options)
        return result, out.data[:out_bytes]

    def ccmp(
        self,
        function: str,
        counters: Buffer,
        frame: bytes,
        clear_bytes: int,
        out_bytes: int,
        shift: int | None,
        **options: Any,
    ) -> tuple[int, bytes]:
        """The result and the output of ccmp_protect or ccmp_unprotect.

        The frame is secret after `clear_bytes`. `out` is `in` plus `shift`, or with None a buffer of its own.
        """
        start = -min(shift or 0, 0)
        size = 0 if shift is None else start + shift + out_bytes
        source = Buffer((b"\xa5" * start + frame).ljust(size, b"\xa5"), secret=True)
        source.secret_bits = bytes(start + clear_bytes).ljust(len(source), b"\xff")[: len(source)]
        out = Buffer(b"\xa5" * out_bytes).at(0) if shift is None else source.at(start + shift)
        pointer = source.read_only() if shift is None else source.at(start)
        result = self.call(function, counters, out, pointer, len(frame), **options)
        return result, out.buffer.data[out.offset :][:out_bytes]
