# SPDX-License-Identifier: MIT
"""The release archives: an Arduino library, and the plain sources. `make dist` runs this module."""

import io
import sys
import zipfile
from pathlib import Path

from avrcipher import __version__, files, paths
from avrcipher.build import export
from avrcipher.catalogue import ciphers

_CALLS = ("encrypt_init", "encrypt", "decrypt_init", "decrypt", "ctr", "cbc_encrypt", "cbc_decrypt")
_AES_CALLS = ("cmac", "ccm_seal", "ccm_open")


def _keywords() -> str:
    """For the Arduino editor's highlighting."""
    lines = ["AVRCIPHER_PROFILE\tLITERAL1", "avrcipher_verify\tKEYWORD2", "avrcipher_wipe\tKEYWORD2"]
    for name, cipher in ciphers.ciphers().items():
        calls = _CALLS + (_AES_CALLS if name.startswith("aes") else ())
        words = {f"{direction}_ctx": "KEYWORD1" for direction in ("encrypt", "decrypt")} | dict.fromkeys(
            calls, "KEYWORD2"
        )
        lines += [
            f"avrcipher_{name}_{w}\t{kind}"
            for w, kind in words.items()
            if not (cipher.encrypt_only and "decrypt" in w)
        ]
    return "\n".join(lines) + "\n"


def _tree(folder: Path, prefix: str) -> dict[str, bytes]:
    found = [
        path for path in folder.rglob("*") if path.is_file() and "build" not in path.relative_to(folder).parts
    ]
    return {
        f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in found
        if path.suffix != ".pyc"
    }


def _archive(top: str, members: dict[str, bytes]) -> bytes:
    """A zip that is the same whenever it is made."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in sorted({**members, "LICENSE": (paths.ROOT / "LICENSE").read_bytes()}.items()):
            entry = zipfile.ZipInfo(f"{top}/{name}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def build(folder: Path) -> list[Path]:
    arduino = {
        f"src/{name}": export.flattened(path).encode() for name, path in ciphers.library_files().items()
    }
    arduino["library.properties"] = (paths.ROOT / "library.properties").read_bytes()
    arduino["keywords.txt"] = _keywords().encode()
    for sketch in paths.ROOT.glob("docs/examples/*/*.ino"):
        arduino |= _tree(sketch.parent, f"examples/{sketch.parent.name}")
    source = {name.removeprefix("./"): content for name, content in _tree(paths.ASM, ".").items()}
    archives = {
        folder / f"avrcipher-{__version__}-arduino.zip": _archive("avrcipher", arduino),
        folder / f"avrcipher-{__version__}-source.zip": _archive(f"avrcipher-{__version__}", source),
    }
    files.write_all(archives)
    return list(archives)


if __name__ == "__main__":
    print(*build(Path(sys.argv[1])), sep="\n")
