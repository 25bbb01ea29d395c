# SPDX-License-Identifier: MIT
"""Ciphers and their kernels, found by reading asm/, c_ref/ and harness/studies/."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from avrcipher import files, paths
from avrcipher.catalogue import chips, declarations
from avrcipher.errors import AvrcipherError, unknown

PROFILES = ("fast", "turbo", "compact", "small", "merged", "baked")
REFERENCE_PROFILES = {"ref_os": "-Os", "ref_o2": "-O2"}


class Cipher(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What asm/avrcipher_<id>.h declares."""

    id: str = msgspec.field(name="cipher")
    title: str
    status: Literal["recommended", "legacy", "research", "broken"]
    security: str
    encrypt_only: bool = False
    header: Path
    key_bytes: int
    block_bytes: int
    output_bytes: int


class Kernel(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One implementation of a cipher: a shipped profile, a C reference or a study."""

    cipher: Cipher
    profile: str
    summary: str
    source: Path
    role: Literal["shipped", "reference", "study"]
    chips: tuple[str, ...] = chips.BENCHMARKED
    convention: Literal["c", "registers"] = "c"
    encrypt_only: bool = False
    scrambled: bool = False
    context_bytes: int | None = None
    """Only for a study, which has no header to take it from."""
    defines: tuple[str, ...] = ()
    optimise: str = "-Os"

    def __str__(self) -> str:
        return f"{self.cipher.id} {self.profile}"

    @property
    def stem(self) -> str:
        """What its symbols start with."""
        return f"avrcipher_{self.cipher.id}_{'ref' if self.role == 'reference' else self.profile}"

    @property
    def compiled(self) -> bool:
        return self.source.suffix == ".c"

    @property
    def baked(self) -> bool:
        return self.profile == "baked"

    @property
    def has_context(self) -> bool:
        return not self.baked and self.convention == "c"

    @property
    def directions(self) -> tuple[str, ...]:
        one_way = self.encrypt_only or self.cipher.encrypt_only or self.profile == "merged"
        return ("encrypt",) if one_way or not self.has_context else ("encrypt", "decrypt")

    def functions(self, direction: str) -> tuple[str, ...]:
        """The calls that one direction needs, without the stem."""
        return (f"{direction}_init", direction) if self.has_context else (direction,)


def natural(name: str) -> list[str]:
    """A sort key that puts bksq96 before bksq144."""
    return [part.zfill(6) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def profile_order(profile: str) -> tuple[int, str]:
    known = (*PROFILES, *REFERENCE_PROFILES)
    return (known.index(profile) if profile in known else len(known), profile)


@functools.cache
def ciphers() -> dict[str, Cipher]:
    found = []
    for header in paths.ASM.glob("avrcipher_*.h"):
        declared = declarations.read(header)
        if "title" in declared:
            pattern = rf"#define AVRCIPHER_{header.stem[10:].upper()}_(KEY|BLOCK|OUTPUT)_BYTES (\d+)"
            sizes = {f"{k.lower()}_bytes": int(v) for k, v in re.findall(pattern, files.read_text(header))}
            fields = {"output_bytes": sizes.get("block_bytes"), **sizes, **declared, "header": header}
            found.append(declarations.convert(header, fields, Cipher))
    return {each.id: each for each in sorted(found, key=lambda each: natural(each.id))}


def cipher(name: str) -> Cipher:
    if name.lower() not in ciphers():
        raise unknown("cipher", name, ciphers(), see="`avrcipher list` shows them all.")
    return ciphers()[name.lower()]


def declared_kernels(source: Path, role: str) -> Iterator[Kernel]:
    declared = declarations.read(source)
    defaults = {"chips": (chips.DEFAULT,)} if role == "study" else {}
    tables = declared.pop("kernel", [{}] if "profile" in declared else [])
    for table in tables:
        fields = {**defaults, **declared, **table, "source": source, "role": role}
        if fields.get("cipher") not in ciphers():
            raise AvrcipherError(
                f"{source}: no header asm/avrcipher_{fields.get('cipher')}.h declares its cipher"
            )
        yield declarations.convert(source, {**fields, "cipher": ciphers()[fields["cipher"]]}, Kernel)


def _references(source: Path) -> Iterator[Kernel]:
    for name in declarations.read(source).get("reference", []):
        if name not in ciphers():
            continue
        for profile, optimise in REFERENCE_PROFILES.items():
            yield Kernel(
                cipher=ciphers()[name],
                profile=profile,
                summary=f"The portable C reference at {optimise}.",
                source=source,
                role="reference",
                optimise=optimise,
            )


@functools.cache
def kernels() -> tuple[Kernel, ...]:
    found: dict[str, Kernel] = {}
    for each in (
        *(k for source in paths.ASM.glob("*/*.S") for k in declared_kernels(source, "shipped")),
        *(k for source in paths.C_REF.glob("*.c") for k in _references(source)),
        *(k for source in paths.HARNESS.glob("studies/*.[Sc]") for k in declared_kernels(source, "study")),
    ):
        if found.setdefault(str(each), each) is not each:
            raise AvrcipherError(f"{each.source} and {found[str(each)].source} both declare {each}")
    return tuple(sorted(found.values(), key=lambda k: (natural(k.cipher.id), profile_order(k.profile))))


def shipped() -> list[Kernel]:
    return [each for each in kernels() if each.role == "shipped"]


def kernel(cipher_name: str, profile: str) -> Kernel:
    return select([cipher_name], [profile])[0]


def select(cipher_names: Sequence[str] = (), profiles: Sequence[str] = ()) -> list[Kernel]:
    """The kernels of these ciphers in these profiles. An empty choice means all."""
    wanted = [cipher(name) for name in cipher_names]
    chosen = [each for each in kernels() if not wanted or each.cipher in wanted]
    offered = sorted({each.profile for each in chosen}, key=profile_order)
    for profile in profiles:
        if profile not in offered:
            what = f"{' or '.join(each.id for each in wanted)} profile".strip()
            raise unknown(
                what, profile, offered, see="" if wanted else f"Choose from: {', '.join(PROFILES)}."
            )
    return [each for each in chosen if not profiles or each.profile in profiles]


def reference_source(of: Cipher) -> Path:
    for each in kernels():
        if each.cipher == of and each.role == "reference":
            return each.source
    raise AvrcipherError(
        f'{of.id} has no C reference. Add a file to c_ref/ with `//: reference = ["{of.id}"]`.'
    )


@functools.cache
def library_files() -> dict[str, Path]:
    """Every source and header under asm/, by its name, which is unique."""
    return {path.name: path for path in sorted(paths.ASM.rglob("avrcipher*.[Sch]"))}
