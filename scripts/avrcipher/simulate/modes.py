# SPDX-License-Identifier: MIT
"""Measuring the modes of operation. Each row is one one-shot call, in place, with the key already set."""

import functools
import random
from collections.abc import Iterator

from avrcipher.catalogue import chips
from avrcipher.catalogue import modes as catalogue
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.errors import AvrcipherError, DoesNotFit, WrongAnswer
from avrcipher.simulate import marvin
from avrcipher.simulate import modes_model as model
from avrcipher.simulate.arguments import Buffer
from avrcipher.simulate.modes_calls import Modes, key_bytes, mode_of
from avrcipher.simulate.rows import Row, make_row

_LENGTHS = (16, 64, 1024)
_FRAME_BODIES = (16, 64, 256, 1024, 2312)
_AES_CALLS = ("ctr", "cbc_encrypt", "cbc_decrypt", "cmac", "ccm_seal", "ccm_open")
_FRAME_CHIP = "atmega128"
"""The chip of the energy comparison, which has the RAM for the longest frame."""


def _plan(kernel: Kernel, chip: Chip) -> dict[str, tuple[int, ...]]:
    """The message lengths to measure, by call."""
    name = kernel.cipher.id
    plan: dict[str, tuple[int, ...]] = {}
    is_aes = name.startswith("aes")
    if chip.name == chips.DEFAULT:
        plan = dict.fromkeys(_AES_CALLS, _LENGTHS) | {"cfb_encrypt": (1024,), "ofb": (1024,)}
        if is_aes:
            plan |= {"cfb_decrypt": (1024,), "cfb8_encrypt": (16,), "cfb8_decrypt": (16,)}
        plan |= dict.fromkeys(("ccmp_protect", "ccmp_unprotect"), _LENGTHS)
    elif chip.name == _FRAME_CHIP:
        if is_aes or name == "hd" or name.startswith("rijndael256"):
            plan = dict.fromkeys(_AES_CALLS if is_aes else ["ctr"], _LENGTHS)
        plan["ccmp_protect"] = _FRAME_BODIES
    elif chip.name == "attiny85" and is_aes:
        plan = dict.fromkeys(_AES_CALLS, _LENGTHS[:2])
    if "decrypt" not in kernel.directions:
        plan.pop("cbc_decrypt", None)
    return {call: lengths for call, lengths in plan.items() if mode_of(call) in catalogue.offered(kernel)}


def _ccm(modes: Modes, function: str, data: bytes) -> tuple[object, object]:
    """A 13-byte nonce, no associated data and a 16-byte tag."""
    nonce = bytes(range(13))
    sealed = model.ccm_seal(modes.key, nonce, b"", data, 16)
    given, expected = (data, sealed) if function == "ccm_seal" else (sealed, data)
    return modes.ccm(function, nonce, b"", given, 16), (0, expected)


def _ccmp(modes: Modes, function: str, body: bytes) -> tuple[object, object]:
    """A data frame with three addresses, whose body stays where it is."""
    header, room = b"\x08\x01" + bytes(range(22)), model.CCMP_HEADER_BYTES
    plain, protected = header + body, model.ccmp_protect(modes.kernel.cipher, modes.key, 1, 0, header, body)
    if function == "ccmp_protect":
        found = modes.ccmp(function, Buffer(bytes(7)), plain, len(header), len(protected), -room)
        return found, (0, protected)
    found = modes.ccmp(function, Buffer(bytes(17 * 6)), protected, len(header) + room, len(plain), room)
    return found, (0, plain)


def _run(modes: Modes, function: str, data: bytes) -> None:
    cipher = modes.kernel.cipher
    if function == "cmac":
        found: object = modes.cmac(data)
        expected: object = model.cmac(modes.key, data)
    elif function.startswith("ccm"):
        found, expected = (_ccmp if mode_of(function) == "ccmp" else _ccm)(modes, function, data)
    else:
        iv = bytes(range(1, cipher.block_bytes)) + b"\x01"  # A counter that starts at 1, as protocols' do
        found, expected = modes.crypt(function, iv, data), model.crypt(cipher, function, modes.key, iv, data)
    if found != expected:
        raise WrongAnswer(f"{modes.kernel} {function} on {modes.chip.name} is wrong for {len(data)} bytes")


def _rows(kernel: Kernel, chip: Chip, function: str, lengths: tuple[int, ...]) -> Iterator[Row]:
    chance = random.Random(0)
    modes = Modes(kernel, chip, [function], chance.randbytes(key_bytes(kernel, function)))
    unit = kernel.cipher.block_bytes if mode_of(function) == "cbc" else 1
    for length in (wanted + -wanted % unit for wanted in lengths):
        try:
            _run(modes, function, chance.randbytes(length))
            calls, unfit = [modes.last], None
        except DoesNotFit as reason:
            calls, unfit = [], str(reason)
        size, context = modes.footprint(), modes.context_bytes
        yield make_row(kernel, chip, function, size, calls, length=length, context=context, unfit=unfit)


def measure(kernel: Kernel, chip: Chip) -> list[Row]:
    """The verified mode rows of one kernel on one chip. CBC's lengths are rounded up to whole blocks."""
    rows = [row for item in _plan(kernel, chip).items() for row in _rows(kernel, chip, *item)]
    return rows + marvin.measure(kernel, chip)


@functools.lru_cache(maxsize=8)
def _loaded(kernel: Kernel, chip: Chip, function: str) -> Modes:
    return Modes(kernel, chip, [function], b"")


def run_record(
    kernel: Kernel, chip: Chip, mode: str, direction: str, key: bytes, iv: bytes, data: bytes
) -> bytes:
    """What ctr, cbc, cfb, cfb8 or ofb makes of one known-answer record."""
    cipher = kernel.cipher
    catalogue.mode(kernel, mode_of(mode))
    if mode == "cbc" and direction not in kernel.directions:
        raise AvrcipherError(f"{kernel} cannot decrypt CBC. Choose another profile.")
    if (len(key), len(iv)) != (cipher.key_bytes, cipher.block_bytes):
        raise AvrcipherError(
            f"{cipher.id} takes a {cipher.key_bytes}-byte key and a {cipher.block_bytes}-byte IV, "
            f"not {len(key)} and {len(iv)}"
        )
    if mode == "cbc" and len(data) % cipher.block_bytes:
        raise AvrcipherError(f"CBC takes whole {cipher.block_bytes}-byte blocks, not {len(data)} bytes")
    function = mode if mode in ("ctr", "ofb") else f"{mode}_{direction}"
    modes = _loaded(kernel, chip, function)
    modes.set_key(key)
    return modes.crypt(function, iv, data, max_cycles=10**9)
