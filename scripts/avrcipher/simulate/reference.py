# SPDX-License-Identifier: MIT
"""The C references, run on the host."""

import ctypes
import functools

from avrcipher.build import host
from avrcipher.catalogue import ciphers
from avrcipher.catalogue.ciphers import Cipher

_CONTEXT_WORDS = 512


@functools.cache
def _library(cipher: Cipher) -> ctypes.CDLL:
    return ctypes.CDLL(str(host.shared_library([ciphers.reference_source(cipher)])))


def transform(cipher: Cipher, direction: str, key: bytes, block: bytes) -> bytes:
    """Encrypt or decrypt one block."""
    if (len(key), len(block)) != (cipher.key_bytes, cipher.block_bytes):
        raise ValueError(
            f"{cipher.id} takes a {cipher.key_bytes}-byte key and a {cipher.block_bytes}-byte block"
        )
    name = f"avrcipher_{cipher.id}_ref_{direction}"
    context = (ctypes.c_uint64 * _CONTEXT_WORDS)()
    out = ctypes.create_string_buffer(cipher.output_bytes)
    getattr(_library(cipher), f"{name}_init")(context, key)
    getattr(_library(cipher), name)(context, out, block)
    return out.raw
