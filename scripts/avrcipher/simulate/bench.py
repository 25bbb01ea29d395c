# SPDX-License-Identifier: MIT
"""The benchmark: build, verify and measure kernels on simavr."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from avrcipher.build import kernels, link
from avrcipher.catalogue import chips
from avrcipher.catalogue.chips import Chip
from avrcipher.catalogue.ciphers import Kernel
from avrcipher.errors import DoesNotFit
from avrcipher.simulate import modes
from avrcipher.simulate.arguments import Buffer
from avrcipher.simulate.block import BlockCipher, random_inputs
from avrcipher.simulate.rows import Row, make_row, steps_of

Job = tuple[Kernel, Chip]

_INPUTS = 48
"""Enough to read every entry of every table several times, so that one wrong byte shows."""
_COMPILED_INPUTS = 8
_SCRAMBLED_CALLS = 64


def jobs(chosen: Sequence[Kernel], mcus: Sequence[str] = ()) -> list[Job]:
    """Each kernel on each of `mcus`, or by default on the chips that it declares."""
    return [(kernel, chips.chip(mcu)) for kernel in chosen for mcu in dict.fromkeys(mcus or kernel.chips)]


def _without_return(row: Row) -> Row:
    """The KLEIN report's rule: the code is inline, so its `ret` and return address do not count."""
    code = row.code and row.code - 2
    if row.cycles is None or row.stack is None or row.steps is None:
        return replace(row, code=code)
    address = 3 if chips.chip(row.mcu).architecture == 6 else 2
    cycles = row.cycles - 2 - address
    return replace(row, code=code, cycles=cycles, cycles_avrxt=None, stack=row.stack - address)


def _run(cipher: BlockCipher, inputs: list[tuple[bytes, bytes]]) -> dict[str, dict[str, int] | None]:
    """Verify a direction, leaving its calls in cipher.calls. Returns the steps of each function."""
    kernel = cipher.kernel
    # Compiled code may take another path when its buffers move, so it is measured in one layout.
    cipher.verify(inputs, scatter=not kernel.compiled)
    if kernel.compiled:
        return {}
    cipher.verify(inputs[-1:], profile=True)
    last = {name: calls[-1] for name, calls in cipher.calls.items()}
    if kernel.convention == "registers":
        profile = last["encrypt"].profile
        del profile[max(profile)]  # The `ret`
    return {name: steps_of(cipher.program.image, call) for name, call in last.items()}


def _scrambled(kernel: Kernel, chip: Chip) -> Iterator[Row]:
    cipher = BlockCipher(kernel, chip, "encrypt", scrambled=True)
    inputs = random_inputs(kernel, _SCRAMBLED_CALLS)
    size = link.footprint(
        chip, [kernels.keyed_object(kernel, chip.name, *inputs[0])], [f"{kernel.stem}_encrypt_scrambled"]
    )
    seed = Buffer(b"\x01\x00")
    try:
        cipher.set_key(inputs[0][0])
        for _, block in inputs:
            cipher.check(block, seed=seed)
    except DoesNotFit as reason:
        yield make_row(kernel, chip, "encrypt_scrambled", size, unfit=str(reason))
    else:
        calls = cipher.calls["encrypt_scrambled"]
        yield make_row(kernel, chip, "encrypt_scrambled", size, calls, context=len(cipher.context))


def _block_rows(kernel: Kernel, chip: Chip) -> Iterator[Row]:
    inputs = random_inputs(kernel, _COMPILED_INPUTS if kernel.compiled else _INPUTS)
    contexts = kernels.context_bytes(kernel)
    built = [kernels.keyed_object(kernel, chip.name, *inputs[0])]
    roots: list[str] = []
    reasons = []
    for direction in kernel.directions:
        cipher = BlockCipher(kernel, chip, direction)
        roots += cipher.functions
        try:
            steps, unfit = _run(cipher, inputs), None
        except DoesNotFit as reason:
            steps, unfit = {}, str(reason)
            reasons.append(unfit)
        context = contexts[direction]
        for name, calls in () if unfit else cipher.calls.items():
            size = link.footprint(chip, built, [f"{kernel.stem}_{name}"])
            yield make_row(kernel, chip, name, size, calls, context=context, steps=steps.get(name))
        size = link.footprint(chip, built, cipher.functions)
        yield make_row(kernel, chip, f"program_{direction}", size, context=context, unfit=unfit)
    if len(kernel.directions) == 2:
        size = link.footprint(chip, built, roots)
        yield make_row(
            kernel, chip, "program_both", size, unfit=size.shortage(chip) or next(iter(reasons), None)
        )
    if kernel.scrambled:
        yield from _scrambled(kernel, chip)


def measure_blocks(job: Job) -> list[Row]:
    kernel, chip = job
    rows = list(_block_rows(kernel, chip))
    return [_without_return(row) for row in rows] if kernel.convention == "registers" else rows


def measure(job: Job) -> list[Row]:
    """Every row of one kernel on one chip. A wrong answer or a failed check is an error."""
    return [*measure_blocks(job), *modes.measure(*job)]
