"""What the modes' tests share. Buffers have their exact size, and the runner refuses any access past one."""

import functools
import random
import re
from types import SimpleNamespace

import pytest

from avrcipher import paths
from avrcipher.build import kernels
from avrcipher.catalogue import chips, ciphers
from avrcipher.catalogue import modes as catalogue
from avrcipher.simulate.arguments import Buffer
from avrcipher.simulate.modes_calls import Modes, key_bytes, mode_of

ERROR = SimpleNamespace(
    **{
        name: int(value)
        for name, value in re.findall(
            r"#define AVRCIPHER_ERROR_(\w+) \((-\d+)\)", (paths.ASM / "avrcipher_errors.h").read_text()
        )
    }
)
UNTOUCHED = b"\xa5"
CIPHER_CALLS = (
    "ctr",
    "ofb",
    "cfb_encrypt",
    "cfb_decrypt",
    "cfb8_encrypt",
    "cfb8_decrypt",
    "cbc_encrypt",
    "cbc_decrypt",
)
CCM_STREAM = ("start", "aad_update", "seal_update", "open_update", "seal_finish", "open_finish")

AES = [each for each in ciphers.shipped() if each.cipher.id.startswith("aes")]
AES128 = [each for each in AES if each.cipher.id == "aes128"]
OTHERS = [each for each in ciphers.shipped() if each not in AES]
# The modes' code differs only by block size and by whether the profile unrolls.
SHAPES = list({(k.cipher.output_bytes, k.profile == "small"): k for k in reversed(OTHERS)}.values())


def name_of(value):
    return str(value).replace(" ", "-")


def each_kernel(chosen):
    return pytest.mark.parametrize("kernel", chosen, ids=name_of)


def calls_of(kernel):
    """The one-shot calls of CTR, CBC, CFB and OFB that a kernel has."""
    offered = [each for each in CIPHER_CALLS if mode_of(each) in catalogue.offered(kernel)]
    return [each for each in offered if each != "cbc_decrypt" or "decrypt" in kernel.directions]


def each_call(chosen, but=()):
    pairs = [(kernel, call) for kernel in chosen for call in calls_of(kernel) if mode_name(call) not in but]
    return pytest.mark.parametrize(("kernel", "call"), pairs, ids=name_of)


def mode_name(call):
    return call.partition("_")[0]


def with_stream(call):
    return [call, f"{call}_start", f"{call}_update", f"{call}_finish"]


def functions_beside(kernel, call):
    """All that can share a program with `call`, so that one link serves many tests."""
    if call == "cbc_decrypt":
        return with_stream(call)
    if call.startswith("ccmp"):
        return ["ccmp_protect", "ccmp_unprotect"]
    functions = [name for each in calls_of(kernel) if each != "cbc_decrypt" for name in with_stream(each)]
    if "ccm" in catalogue.offered(kernel):
        functions += with_stream("cmac")
        functions += [f"ccm_{each}" for each in ("seal", "open", "star", *CCM_STREAM)]
    return functions


@functools.lru_cache(maxsize=64)
def _linked(kernel, functions, mcu):
    return Modes(kernel, chips.chip(mcu), functions, b"")


def load(kernel, call, mcu="atmega328p", key=None, alone=False):
    """A program that has `call`, with a key set."""
    modes = _linked(kernel, (call,) if alone else tuple(functions_beside(kernel, call)), mcu)
    modes.set_key(key or random.Random("key").randbytes(key_bytes(kernel, call)))
    return modes


@functools.cache
def _state_sizes(cipher):
    names = ["ctr"] if cipher.id == "hd" else ["ctr", "cbc", "ofb", "cfb", "cfb8"]
    names += ["cmac", "ccm"] if cipher.id.startswith("aes") else []
    sizes = kernels.sizes_of(cipher.header, [f"avrcipher_{cipher.id}_{name}_state" for name in names])
    return dict(zip(names, sizes, strict=True))


def new_state(kernel, call):
    """Junk, of the size that the C header gives the state."""
    return Buffer(_state_sizes(kernel.cipher)[mode_name(call)])


def whole(kernel, call, length):
    """The longest message of at most `length` bytes that the call takes."""
    return length - length % kernel.cipher.block_bytes if mode_name(call) == "cbc" else length


def split(data, chance):
    """Random pieces: empty ones, single bytes, whole blocks and runs of several."""
    pieces = []
    while data or chance.random() < 0.3:
        size = chance.choice([0, 1, 8, 12, 16, 32, chance.randrange(16), chance.randrange(90)])
        pieces.append(data[:size])
        data = data[size:]
    return pieces
