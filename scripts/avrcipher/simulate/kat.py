# SPDX-License-Identifier: MIT
"""Running known-answer files on a simulated chip."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from avrcipher import files
from avrcipher.catalogue import ciphers, vectors
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Cipher, Kernel
from avrcipher.errors import AvrcipherError, DoesNotFit
from avrcipher.simulate import modes, reference
from avrcipher.simulate.block import BlockCipher

MODES = ("ecb", "cbc", "ctr", "cfb", "cfb8", "ofb")
_MONTE_CARLO_ROUNDS = 1000


class Case(NamedTuple):
    record: vectors.Record
    key: bytes
    iv: bytes
    plaintext: bytes
    ciphertext: bytes


class KnownAnswers(NamedTuple):
    path: Path
    mode: str
    monte_carlo: bool
    cases: list[Case]
    skipped: int
    """Records for another key size of the same cipher."""


class Outcome(msgspec.Struct, kw_only=True):
    file: str
    mode: str
    directions: list[str]
    passed: int
    skipped: int
    failures: list[str]


def _sibling_key_sizes(cipher: Cipher) -> set[int]:
    def family(each: Cipher) -> tuple[str, int]:
        return re.sub(r"\d+$", "", each.id), each.block_bytes

    return {each.key_bytes for each in ciphers.ciphers().values() if family(each) == family(cipher)}


def _case(record: vectors.Record, cipher: Cipher, mode: str) -> Case:
    iv = b"" if mode == "ecb" else record.hex("IV")
    case = Case(record, record.hex("KEY"), iv, record.hex("PLAINTEXT"), record.hex("CIPHERTEXT"))
    if mode == "ecb" and "IV" in record.fields:
        raise record.error("the record has an IV, but the file does not name its mode. Give --mode.", "IV")
    if len(case.key) != cipher.key_bytes:
        raise record.error(f"KEY has {len(case.key)} bytes, and {cipher.id} takes {cipher.key_bytes}", "KEY")
    if mode != "ecb" and len(iv) != cipher.block_bytes:
        raise record.error(f"IV has {len(iv)} bytes, and {cipher.id} takes {cipher.block_bytes}", "IV")
    length = len(case.plaintext)
    if not length or (mode in ("ecb", "cbc") and length % cipher.block_bytes):
        raise record.error(
            f"PLAINTEXT has {length} bytes, not whole blocks of {cipher.block_bytes}", "PLAINTEXT"
        )
    expected = length // cipher.block_bytes * cipher.output_bytes if mode == "ecb" else length
    if len(case.ciphertext) != expected:
        raise record.error(f"CIPHERTEXT has {len(case.ciphertext)} bytes, not {expected}", "CIPHERTEXT")
    return case


def read(path: Path, cipher: Cipher, mode: str | None = None) -> KnownAnswers:
    """Check a whole file before any of it runs. By default its name or its title gives the mode."""
    names = {"COUNT", "KEY", "PLAINTEXT", "CIPHERTEXT"}
    records = [record for record in vectors.records(path) if names & record.fields.keys()]
    title = " ".join(
        [path.name, *files.read_text(path).split("\n")[: records[0].line if records else 0]]
    ).lower()
    named = re.search("cfb8|cfb|cbc|ofb|ctr", title) if any("IV" in each.fields for each in records) else None
    mode = mode or (named[0] if named else "ecb")
    other_sizes = _sibling_key_sizes(cipher) - {cipher.key_bytes}
    cases = [_case(record, cipher, mode) for record in records if len(record.hex("KEY")) not in other_sizes]
    if records and not cases:
        size = len(records[0].hex("KEY"))
        raise records[0].error(
            f"no usable record: KEY has {size} bytes, and {cipher.id} takes {cipher.key_bytes}", "KEY"
        )
    if not cases:
        raise AvrcipherError(
            f"{path}: no usable record. Each needs lines KEY = ..., PLAINTEXT = ... and CIPHERTEXT = ..."
        )
    monte_carlo = bool(re.search(r"(ecb|cbc|ofb|cfb\d*)mct|mct test data", title))
    if monte_carlo and mode != "ecb":
        raise AvrcipherError(f"{path}: of the Monte Carlo files, only those for ECB can be run")
    return KnownAnswers(path, mode, monte_carlo, cases, len(records) - len(cases))


def _blocks(cipher: BlockCipher, case: Case, given: bytes, repeats: int) -> Iterator[bytes]:
    size = cipher.kernel.cipher.block_bytes
    cipher.set_key(case.key)
    for start in range(0, len(given), size):
        block = given[start : start + size]
        for _ in range(repeats):
            block = cipher.transform(block)
        yield block
    cipher.calls.clear()


def _hint(cipher: Cipher, case: Case) -> str:
    if "ROUNDS" in case.record.fields:
        return " The record sets ROUNDS, and kat runs the default number."
    if cipher.id == "skipjack" and len(case.plaintext) == cipher.block_bytes:
        flipped = reference.transform(cipher, "encrypt", case.key[::-1], case.plaintext[::-1])[::-1]
        if flipped == case.ciphertext:
            return (
                " It is in the other byte order (Crypto++, NIST SP 800-17): reverse key, "
                "plaintext and ciphertext."
            )
    return ""


def _failure(answers: KnownAnswers, cipher: BlockCipher, case: Case) -> str | None:
    kernel, direction = cipher.kernel, cipher.direction
    given, expected = (case.plaintext, case.ciphertext)[:: 1 if direction == "encrypt" else -1]
    if answers.mode == "ecb":
        found = b"".join(_blocks(cipher, case, given, _MONTE_CARLO_ROUNDS if answers.monte_carlo else 1))
    else:
        found = modes.run_record(kernel, cipher.chip, answers.mode, direction, case.key, case.iv, given)
    if found == expected:
        return None
    return (
        f"{case.record.where}: {direction} gives {found.hex()}, "
        f"not {expected.hex()}.{_hint(kernel.cipher, case)}"
    )


def run(answers: KnownAnswers, kernel: Kernel, chip: Chip) -> Outcome:
    """Run every record both ways, as far as the kernel has them and the chip holds them."""
    failures: dict[int, str] = {}
    directions = []
    for direction in kernel.directions:
        cipher = BlockCipher(kernel, chip, direction)
        try:
            for case in answers.cases:
                if failure := _failure(answers, cipher, case):
                    failures.setdefault(case.record.line, failure)
            directions.append(direction)
        except DoesNotFit as reason:
            if not directions:
                raise DoesNotFit(
                    f"{kernel} does not fit {chip.name}: {reason}. Try --profile small."
                ) from None
    return Outcome(
        file=str(answers.path),
        mode=answers.mode,
        directions=directions,
        passed=len(answers.cases) - len(failures),
        skipped=answers.skipped,
        failures=[failures[line] for line in sorted(failures)],
    )
