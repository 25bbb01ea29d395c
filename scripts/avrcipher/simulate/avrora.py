# SPDX-License-Identifier: MIT
"""The second simulator: Avrora runs the same image as simavr, and the two must agree to the cycle.

Avrora exits 0 whatever goes wrong, so only the expected output, whole, counts as a success.
"""

import os
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from avrcipher import paths, tools
from avrcipher.build import elf, kernels, link
from avrcipher.catalogue import chips
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.errors import AvrcipherError, WrongAnswer
from avrcipher.simulate import bench, firmware, reference
from avrcipher.simulate.block import random_inputs
from avrcipher.simulate.rows import Row

MCU = "atmega128"
_CALL_CYCLES = 4
"""Avrora's probes stand on each side of a `call`, and we do not count that instruction."""
_SECONDS = 120
_WHERE = (
    "Build it from https://github.com/avrora-framework/avrora, "
    "and set AVRORA to its jar or to a whole command."
)
_MAIN_CLASSES = ("edu.ucla.cs.compilers.avrora.avrora.Main", "avrora.Main")


class Report(NamedTuple):
    outputs: list[bytes]
    trips: dict[int, int]
    """Cycles from one address to the next probe, by the first address."""


def command() -> list[str]:
    given = os.environ.get("AVRORA", "").strip()
    if not given:
        raise AvrcipherError(f"--sim avrora needs a copy of Avrora, which no package registry has.\n{_WHERE}")
    if given.endswith(".jar") and (Path(given).exists() or " " not in given):
        return _jar_command(Path(given))
    try:
        words = [given] if Path(given).is_file() else shlex.split(given)
    except (ValueError, OSError) as error:
        raise AvrcipherError(f"cannot read AVRORA as a command: {error}.\n{_WHERE}") from error
    if not shutil.which(words[0]):
        raise AvrcipherError(f"AVRORA names {words[0]!r}, which is not a program here.\n{_WHERE}")
    return words


def _jar_command(jar: Path) -> list[str]:
    """The fork's manifest names the wrong class, so the right one is looked up."""
    try:
        with zipfile.ZipFile(jar) as archive:
            names = set(archive.namelist())
    except (OSError, zipfile.BadZipFile) as error:
        raise AvrcipherError(f"AVRORA names {jar}, which cannot be read as a jar.\n{_WHERE}") from error
    for main in _MAIN_CLASSES:
        if f"{main.replace('.', '/')}.class" in names:
            return [tools.find("java"), "-XX:TieredStopAtLevel=1", "-cp", str(jar.resolve()), main]
    raise AvrcipherError(f"AVRORA names {jar}, which holds no Avrora.\n{_WHERE}")


def parse(stdout: str, stderr: str = "") -> Report:
    """Read the output of the c-print and trip-time monitors."""
    noise = [line for line in stderr.splitlines() if line.strip() and not line.startswith("Picked up ")]
    complaint = re.search(r"(?m)^.*(Error:|error:|Exception|not found|Simulation terminated).*$", stdout)
    if noise or complaint:
        raise AvrcipherError(f"Avrora failed: {complaint[0].strip() if complaint else noise[0].strip()}")
    if "Trip time results" not in stdout:
        raise AvrcipherError("Avrora printed no trip times. Check that AVRORA really runs Avrora.")
    dumps = re.findall(r"(?m)^ +0 +\d+  ((?:[0-9A-F]{2} ?)+) *$", stdout)
    trips = {}
    for start, count, most in re.findall(r"(?m)^ *0x(\w+) +0x\w+ +(\d+) +\S+ +\S+ +(\S+) +\S+ *$", stdout):
        if count != "1" or not re.fullmatch(r"\d{1,7}\.0", most):  # Longer figures are printed rounded
            raise AvrcipherError(f"Avrora timed the call at 0x{start} {count} times, at {most} cycles")
        trips[int(start, 16)] = int(float(most))
    return Report([bytes.fromhex(dump) for dump in dumps], trips)


def _simulate(image: elf.Image, calls: list[int]) -> Report:
    pairs = ",".join(f"{address:#x}:{address + 4:#x}" for address in calls)
    options = ["-colors=false", "-banner=false", f"-mcu={MCU}", "-seconds=1", "-monitors=c-print,trip-time"]
    try:
        done = subprocess.run(
            [*command(), *options, f"-pairs={pairs}", str(image.path)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise AvrcipherError(f"Avrora did not finish within {_SECONDS} seconds") from error
    return parse(done.stdout, done.stderr)


def _image(kernel: Kernel, direction: str, key: bytes, block: bytes) -> elf.Image:
    defines = [
        f"TRANSFORM={kernel.stem}_{direction}",
        *([f"INIT={kernel.stem}_{direction}_init"] if kernel.has_context else []),
        f"CONTEXT_BYTES={kernels.context_bytes(kernel)[direction]}",
        f"OUTPUT_BYTES={kernel.cipher.output_bytes}",
        f"KEY={kernels.byte_list(key)}",
        f"BLOCK={kernels.byte_list(block)}",
    ]
    caller = kernels.library_object(paths.HARNESS / "avrora_caller.S", MCU, defines)
    return link.link(chips.chip(MCU), [caller, kernels.keyed_object(kernel, MCU, key, block)], ["main"])


def _cycles(kernel: Kernel, direction: str) -> dict[str, int]:
    """Avrora's count for each function, once its output is right and simavr counts the same."""
    key, block = random_inputs(kernel, 8)[0]
    image = _image(kernel, direction, key, block)
    names = kernel.functions(direction)
    sites = [
        image.by_name[f"call_{'init' if name.endswith('_init') else 'transform'}"].address for name in names
    ]
    report = _simulate(image, sites)
    if set(report.trips) != set(sites):
        raise AvrcipherError(f"Avrora did not run {kernel} {direction} to its end")
    expected = reference.transform(kernel.cipher, direction, key, block)
    if b"".join(report.outputs) != expected:
        raise WrongAnswer(
            f"{kernel} {direction} on Avrora gives {b''.join(report.outputs).hex()}, not {expected.hex()}"
        )
    cycles = {name: report.trips[site] - _CALL_CYCLES for name, site in zip(names, sites, strict=True)}
    on_simavr = firmware.run(image, chips.chip(MCU), [f"{kernel.stem}_{name}" for name in names]).functions
    for name, cost in zip(names, on_simavr, strict=True):
        if cycles[name] != cost.cycles_max:
            raise WrongAnswer(
                f"{kernel} {name} takes {cycles[name]} cycles on Avrora and {cost.cycles_max} on simavr"
            )
    return cycles


def jobs(chosen: list[Kernel], mcus: list[str]) -> list[bench.Job]:
    """Fails early if there is no Avrora. Studies that return in registers cannot report through it."""
    command()
    if {chips.chip(mcu).name for mcu in mcus} - {MCU}:
        raise AvrcipherError(f"--sim avrora runs only the {MCU}. Leave --mcu out.")
    if not (callable_from_c := [each for each in chosen if each.convention == "c"]):
        raise AvrcipherError("--sim avrora runs only kernels that C can call")
    return bench.jobs(callable_from_c, [MCU])


def measure(job: bench.Job) -> list[Row]:
    """The block rows of a kernel, with the cycles that Avrora counted. Sizes and stack are simavr's."""
    kernel, _ = job
    cycles = {
        name: count for direction in kernel.directions for name, count in _cycles(kernel, direction).items()
    }
    rows = [row for row in bench.measure_blocks(job) if row.function in cycles or row.cycles is None]
    return [replace(row, cycles=cycles.get(row.function)) for row in rows]
