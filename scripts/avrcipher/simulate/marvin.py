# SPDX-License-Identifier: MIT
"""Marvin and LetterSoup: calling them on a simulated chip and in the C reference, and measuring them."""

import ctypes
import functools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from avrcipher import paths
from avrcipher.build import host
from avrcipher.catalogue import chips, ciphers
from avrcipher.catalogue import modes as catalogue
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Cipher, Kernel
from avrcipher.errors import WrongAnswer
from avrcipher.simulate.arguments import Buffer, secret, u8
from avrcipher.simulate.modes_calls import Modes
from avrcipher.simulate.rows import Row, make_row

FUNCTIONS = ("marvin", "lettersoup_seal", "lettersoup_open")
UNWRITTEN = b"\xa5"
"""What an output buffer of its own holds before the call."""

_LENGTHS = (16, 64, 1024)
_REFERENCE_SYMBOLS = {
    "marvin": "avrcipher_marvin_ref",
    "lettersoup_seal": "avrcipher_lettersoup_ref_seal",
    "lettersoup_open": "avrcipher_lettersoup_ref_open",
}


@dataclass(frozen=True)
class Request:
    """One call. For lettersoup_open, `data` ends in the tag. Marvin has no nonce or associated data."""

    function: str
    data: bytes
    tag_bytes: int = 12
    nonce: bytes = bytes(range(12))
    aad: bytes = b""

    @property
    def length(self) -> int:
        return len(self.data) - (self.tag_bytes if self.function == "lettersoup_open" else 0)

    @property
    def out_bytes(self) -> int:
        text = 0 if self.function == "marvin" else self.length
        return text + (0 if self.function == "lettersoup_open" else self.tag_bytes)


@functools.cache
def _library(cipher: Cipher) -> ctypes.CDLL:
    sources = [paths.C_REF / "avrcipher_marvin_ref.c", ciphers.reference_source(cipher)]
    return ctypes.CDLL(str(host.shared_library(sources)))


def on_host(cipher: Cipher, key: bytes, request: Request) -> tuple[int, bytes]:
    """The result and the output of the C reference."""
    if len(key) != cipher.key_bytes:
        raise ValueError(f"{cipher.id} takes a {cipher.key_bytes}-byte key, not {len(key)} bytes")
    library, name = _library(cipher), f"avrcipher_{cipher.id}_ref_encrypt"
    context = ctypes.create_string_buffer(cipher.key_bytes)
    library[f"{name}_init"](context, key)
    keyed = (ctypes.c_void_p * 2)(ctypes.cast(library[name], ctypes.c_void_p), ctypes.addressof(context))
    out = ctypes.create_string_buffer(UNWRITTEN * request.out_bytes, request.out_bytes)
    lead = (request.nonce, len(request.nonce), request.aad, ctypes.c_size_t(len(request.aad)))
    function = library[_REFERENCE_SYMBOLS[request.function]]
    function.restype = ctypes.c_int8
    rest = (out, request.data, ctypes.c_size_t(request.length), request.tag_bytes)
    return function(keyed, *(() if request.function == "marvin" else lead), *rest), out.raw


def on_chip(modes: Modes, request: Request, in_place: bool = False, **options: Any) -> tuple[int, bytes]:
    """The result and the output of a kernel's call, with all data secret. `options` go to Program.call."""
    out = Buffer((request.data if in_place else b"").ljust(request.out_bytes, UNWRITTEN), secret=True)
    lead = (request.nonce, u8(len(request.nonce)), secret(request.aad), len(request.aad))
    rest = (out, out if in_place else secret(request.data), request.length, u8(request.tag_bytes))
    result = modes.call(request.function, *(() if request.function == "marvin" else lead), *rest, **options)
    return result, out.data[: request.out_bytes]


def _rows(kernel: Kernel, chip: Chip, function: str) -> Iterator[Row]:
    chance = random.Random(0)
    modes = Modes(kernel, chip, [function], chance.randbytes(kernel.cipher.key_bytes))
    for length in _LENGTHS:
        request = Request(function, chance.randbytes(length))
        if function == "lettersoup_open":
            _, sealed = on_host(kernel.cipher, modes.key, replace(request, function="lettersoup_seal"))
            request = replace(request, data=sealed)
        _, expected = on_host(kernel.cipher, modes.key, request)
        if on_chip(modes, request, in_place=True) != (0, expected):
            raise WrongAnswer(f"{kernel} {function} on {chip.name} is wrong for {length} bytes")
        size, context = modes.footprint(), modes.context_bytes
        yield make_row(kernel, chip, function, size, [modes.last], length=length, context=context)


def measure(kernel: Kernel, chip: Chip) -> list[Row]:
    """Verified rows on the default chip: one call in place, with a 12-byte tag and no associated data."""
    if chip.name != chips.DEFAULT or "marvin" not in catalogue.offered(kernel):
        return []
    return [row for function in FUNCTIONS for row in _rows(kernel, chip, function)]
