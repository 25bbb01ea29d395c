# SPDX-License-Identifier: MIT
"""The modes of operation, found by reading the `//:` lines of the files in asm/."""

import functools
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from avrcipher.catalogue import ciphers, declarations
from avrcipher.catalogue.ciphers import PROFILES, Kernel
from avrcipher.errors import AvrcipherError, unknown

_FIRST = ("ctr", "cbc", "cfb", "ofb", "cmac", "ccm", "ccmp")
_SECRETS = "avrcipher_secrets.S"


class Mode(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """What a file declares with `//: mode = "name"`, or with several `//: [[mode]]` tables."""

    name: str = msgspec.field(name="mode")
    summary: str
    ciphers: tuple[str, ...]
    """Patterns such as "aes*" for the ciphers that have it, less those in `but`."""
    but: tuple[str, ...] = ()
    profiles: tuple[str, ...] = PROFILES
    needs: tuple[str, ...] = ()
    """Names of files that it needs and does not include. {stem} and {cipher} stand for the kernel's."""
    source: Path

    def serves(self, kernel: Kernel) -> bool:
        name = kernel.cipher.id
        listed = any(fnmatchcase(name, pattern) for pattern in self.ciphers) and name not in self.but
        return listed and kernel.role == "shipped" and kernel.profile in self.profiles

    def files(self, kernel: Kernel) -> list[Path]:
        found = [self.source]
        for pattern in self.needs:
            name = pattern.format(stem=kernel.stem, cipher=kernel.cipher.id)
            if name not in ciphers.library_files():
                raise AvrcipherError(f"{self.name} over {kernel} needs {name}, which is not in asm/")
            found.append(ciphers.library_files()[name])
        return found


@functools.cache
def modes() -> tuple[Mode, ...]:
    found = []
    for source in ciphers.library_files().values():
        declared = declarations.read(source)
        if "mode" in declared:
            tables = declared.pop("mode") if isinstance(declared["mode"], list) else [{}]
            found += [declarations.convert(source, {**declared, **t, "source": source}, Mode) for t in tables]
    return tuple(sorted(found, key=lambda each: (*_FIRST, each.name).index(each.name)))


def offered(kernel: Kernel) -> tuple[str, ...]:
    """The names of the modes that a kernel has."""
    return tuple(each.name for each in modes() if each.serves(kernel))


def mode(kernel: Kernel, name: str) -> Mode:
    for each in modes():
        if each.name == name.lower() and each.serves(kernel):
            return each
    if any(each.name == name.lower() for each in modes()):
        raise AvrcipherError(f"{kernel} has no {name} mode. Choose from: {', '.join(offered(kernel))}.")
    raise unknown("mode", name, offered(kernel))


def sources(kernel: Kernel, names: Sequence[str]) -> list[Path]:
    """The files that these modes need beside the kernel's own, less those that they include.

    Headers are among them, because a kernel gets the modes whose headers lie beside it. The comparison
    and the wipe come with any choice, even an empty one.
    """
    chosen = [path for name in names for path in mode(kernel, name).files(kernel)]
    return list(dict.fromkeys([*chosen, ciphers.library_files()[_SECRETS]]))
