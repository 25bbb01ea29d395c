# SPDX-License-Identifier: MIT
"""What the modes must compute: pyca/cryptography for AES, and the definitions over the C references."""

from cryptography.hazmat.primitives import cmac as pyca_cmac
from cryptography.hazmat.primitives.ciphers import Cipher as PycaCipher
from cryptography.hazmat.primitives.ciphers import aead, algorithms, modes

from avrcipher.catalogue.ciphers import Cipher
from avrcipher.simulate import reference

CCMP_HEADER_BYTES = 8
CCMP_MIC_BYTES = {"aes128": 8, "aes256": 16, "hd": 8}


def _xor(data: bytes, pad: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(data, pad, strict=False))


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def by_definition(cipher: Cipher, function: str, key: bytes, iv: bytes, data: bytes) -> bytes:
    """SP 800-38A. `function` is the call's name: ctr, ofb, cbc_decrypt, cfb8_encrypt and so on."""
    mode, _, direction = function.partition("_")
    output, register = [], iv
    for piece in _pieces(data, 1 if mode == "cfb8" else cipher.output_bytes):
        if function == "cbc_encrypt":
            result = reference.transform(cipher, "encrypt", key, _xor(piece, register))
        elif function == "cbc_decrypt":
            result = _xor(reference.transform(cipher, "decrypt", key, piece), register)
        else:
            pad = reference.transform(cipher, "encrypt", key, register)
            result = _xor(piece, pad)
        if mode == "ctr":
            register = ((int.from_bytes(register, "big") + 1) % 256 ** len(iv)).to_bytes(len(iv), "big")
        elif mode == "ofb":
            register = pad
        else:
            register = (register + (result if direction == "encrypt" else piece))[-len(iv) :]
        output.append(result)
    return b"".join(output)


def crypt(cipher: Cipher, function: str, key: bytes, iv: bytes, data: bytes) -> bytes:
    """The same, but from OpenSSL for the modes that pyca/cryptography has not set aside as obsolete."""
    mode = function.partition("_")[0]
    if not cipher.id.startswith("aes") or mode not in ("ctr", "cbc"):
        return by_definition(cipher, function, key, iv, data)
    outside = PycaCipher(algorithms.AES(key), modes.CTR(iv) if mode == "ctr" else modes.CBC(iv))
    return (outside.decryptor() if function == "cbc_decrypt" else outside.encryptor()).update(data)


def cmac(key: bytes, data: bytes) -> bytes:
    mac = pyca_cmac.CMAC(algorithms.AES(key))
    mac.update(data)
    return mac.finalize()


def ccm_seal(key: bytes, nonce: bytes, aad: bytes, data: bytes, tag_bytes: int) -> bytes:
    return aead.AESCCM(key, tag_bytes).encrypt(nonce, data, aad)


def ccm_counter(nonce: bytes, count: int) -> bytes:
    return bytes([14 - len(nonce)]) + nonce + count.to_bytes(15 - len(nonce), "big")


def _ccmp_inputs(header: bytes, pn: int) -> tuple[bytes, bytes]:
    """The nonce and the associated data."""
    fc0, fc1 = header[:2]
    is_data = fc0 & 0x0C == 0x08
    addresses_end = 30 if is_data and fc1 & 3 == 3 else 24
    qos = bytes([header[addresses_end] & 0x0F, 0]) if is_data and fc0 & 0x80 else b""
    control = bytes([fc0 & 0x8F if is_data else fc0, fc1 & (0x47 if qos else 0xC7) | 0x40])
    aad = control + header[4:22] + bytes([header[22] & 0x0F, 0]) + header[24:addresses_end] + qos
    flags = qos[:1] or (b"\x00" if is_data else b"\x10")
    return flags + header[10:16] + pn.to_bytes(6, "big"), aad


def ccmp_protect(cipher: Cipher, key: bytes, pn: int, key_id: int, header: bytes, body: bytes) -> bytes:
    """The protected frame. HD's key is the 16 bytes for the MIC and then its own."""
    nonce, aad = _ccmp_inputs(header, pn)
    mic_bytes = CCMP_MIC_BYTES[cipher.id]
    if cipher.id == "hd":
        mic_key, stream_key = key[:16], key[16:]
        mask = PycaCipher(algorithms.AES(mic_key), modes.ECB()).encryptor().update(ccm_counter(nonce, 0))
        mac = _xor(ccm_seal(mic_key, nonce, aad, body, mic_bytes)[len(body) :], mask)
        sealed = by_definition(cipher, "ctr", stream_key, ccm_counter(nonce, 1), body + mac)
    else:
        sealed = ccm_seal(key, nonce, aad, body, mic_bytes)
    number = pn.to_bytes(6, "little")
    ccmp_header = number[:2] + bytes([0, 0x20 | key_id << 6]) + number[2:]
    return bytes([header[0], header[1] | 0x40]) + header[2:] + ccmp_header + sealed
