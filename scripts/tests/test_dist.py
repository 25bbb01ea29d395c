"""The release archives, used as their users would: Arduino, Make and CMake."""

import json
import os
import re
import shutil
import sys
import zipfile

import pytest

from avrcipher import __version__, paths
from avrcipher.build import dist, elf
from support import ROOT, blocks, link_firmware, needs, run_firmware, sh

SKETCH = ROOT / "docs/examples/SealedMessage"
BOARDS = {"atmega328p": "arduino:avr:uno", "atmega2560": "arduino:avr:mega:cpu=atmega2560"}
USER = """#include "avrcipher_aes128.h"
int main(void) {
    static uint8_t block[16];
    avrcipher_aes128_encrypt_ctx ctx;
    avrcipher_aes128_encrypt_init(&ctx, block);
    avrcipher_aes128_encrypt(&ctx, block, block);
    while (block[0] != 0x66 || block[15] != 0x2e) {}    // The all-zero key on the all-zero block
    return 0;
}
"""


@pytest.fixture
def unpacked(tmp_path):
    for archive in dist.build(tmp_path / "dist"):
        zipfile.ZipFile(archive).extractall(tmp_path / archive.stem.rpartition("-")[2])
    return tmp_path


def arduino_build(sketch, mcu, libraries):
    output = libraries.parent / f"build-{mcu}"
    output.mkdir()
    libraries.mkdir(exist_ok=True)
    sh(
        *("arduino-builder", "-compile", "-fqbn", BOARDS[mcu], "-tools", "/usr/bin", "-libraries", libraries),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
        "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",  # Debian's core needs it
        *("-build-path", output, sketch),
    )
    return output / f"{sketch.name}.elf"


def opened(firmware, mcu):
    """What the example's Python makes of the sketch's serial output."""
    timer = {"atmega328p": "__vector_16", "atmega2560": "__vector_23"}[mcu]  # About one tick a millisecond
    serial = run_firmware(firmware, mcu, timer, calls=200).serial.decode()
    assert re.fullmatch(r"[0-9A-F]{50}\r\n", serial)
    return sh(sys.executable, SKETCH / "open_message.py", serial.strip())


@needs("arduino-builder")
@pytest.mark.parametrize(("mcu", "route"), [("atmega328p", "README"), ("atmega2560", "zip")])
def test_the_arduino_library_seals_a_message_that_python_opens(unpacked, mcu, route):
    sketch, libraries = (
        unpacked / "arduino/avrcipher/examples/SealedMessage/SealedMessage.ino",
        unpacked / "arduino",
    )
    if route == "README":
        sh(
            "sh",
            "-ec",
            blocks(ROOT / "README.md", "sh")[1],
            cwd=ROOT,
            env={**os.environ, "HOME": str(unpacked / "me")},
        )
        sketch, libraries = SKETCH / sketch.name, unpacked / "me/Arduino/libraries"
    firmware = arduino_build(sketch, mcu, libraries)
    assert opened(firmware, mcu) == "Hello, AVR\n"
    linked = [
        each.name for each in elf.load(firmware).symbols if each.size and each.name.startswith("avrcipher")
    ]
    assert linked and not [name for name in linked if re.search("fast|turbo|small|decrypt|klein|cmac", name)]


@needs("arduino-builder")
def test_an_export_straight_into_a_sketch_folder(tmp_path, cli):
    folder = shutil.copytree(SKETCH, tmp_path / SKETCH.name)
    sketch = folder / "SealedMessage.ino"
    sketch.write_text(sketch.read_text().replace("<avrcipher_aes128.h>", '"avrcipher_aes128.h"'))
    assert cli("export", "aes128", "--profile", "compact", "--modes", "ccm", "-o", folder).status == 0
    firmware = arduino_build(sketch, "atmega328p", tmp_path / "no libraries")
    assert opened(firmware, "atmega328p") == "Hello, AVR\n"


@pytest.fixture
def library(unpacked):
    """The source archive, less the other ciphers' sources: the Arduino test assembles them all."""
    folder = unpacked / f"source/avrcipher-{__version__}"
    for path in folder.glob("*/*.S"):
        if "aes128" not in path.name:
            path.unlink()
    (unpacked / "main.c").write_text(USER)
    return folder


def test_the_static_library_with_make(unpacked, library):
    sh("make", "MCU=attiny85", cwd=library)
    archive = library / "build/attiny85/libavrcipher.a"
    firmware = link_firmware(unpacked / "main.elf", "attiny85", f"-I{library}", unpacked / "main.c", archive)
    assert run_firmware(firmware, "attiny85", "avrcipher_aes128_fast_encrypt").ended == "exit"


def test_make_rebuilds_for_a_new_baked_key_and_only_then(library):
    for path in library.glob("*/*.S"):
        if path.name != "avrcipher_aes128_baked.S":
            path.unlink()
    rebuilt = [
        "avr-gcc" in sh("make", f"CPPFLAGS=-DAVRCIPHER_AES128_KEY={','.join(byte * 16)}", cwd=library)
        for byte in "112"
    ]
    assert rebuilt == [True, False, True]


@needs("cmake")
def test_the_static_library_with_cmake(unpacked, library):
    (unpacked / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(user C)\n"
        f"add_subdirectory({library} avrcipher)\n"
        "add_executable(firmware main.c)\ntarget_link_libraries(firmware avrcipher)\n"
    )
    settings = [
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_C_COMPILER=avr-gcc",
        "-DCMAKE_C_FLAGS=-mmcu=atmega328p",
    ]
    sh("cmake", "-S", ".", "-B", "out", *settings, cwd=unpacked)
    sh("cmake", "--build", "out", cwd=unpacked)
    assert (
        run_firmware(unpacked / "out/firmware", "atmega328p", "avrcipher_aes128_fast_encrypt").ended == "exit"
    )


def test_archives_are_reproducible_and_complete(unpacked):
    first = [path.read_bytes() for path in sorted((unpacked / "dist").iterdir())]
    assert [path.read_bytes() for path in dist.build(unpacked / "again")] == first
    top = unpacked / "arduino/avrcipher"
    assert {path.name for path in top.iterdir()} == {
        "LICENSE",
        "examples",
        "keywords.txt",
        "library.properties",
        "src",
    }
    assert len(list((top / "src").iterdir())) == len(list(paths.ASM.rglob("*.[Sh]")))


def test_the_manifests_agree_with_the_package():
    manifest = json.loads((ROOT / "library.json").read_text())
    assert manifest["version"] == __version__
    assert f"version={__version__}\n" in (ROOT / "library.properties").read_text()
    (pattern,) = manifest["build"]["srcFilter"]
    assert set((ROOT / manifest["build"]["srcDir"]).glob(pattern[2:-1])) == set(paths.ASM.rglob("*.S"))
