"""What is special to Skipjack: its two byte orders, the chips it fits, and the tricks in its kernels."""

import random
import re
import runpy

import pytest

from avrcipher.catalogue import chips, ciphers
from avrcipher.simulate import bench
from avrcipher.simulate.block import BlockCipher, random_inputs
from avrcipher.testing import build
from support import ROOT

CHIP = chips.chip(chips.DEFAULT)


def test_nists_vectors_need_key_and_blocks_reversed():
    """The first entry of Table 6 in SP 800-17, as Crypto++ prints it."""
    key, ciphertext = bytes.fromhex("80000000000000000000"), bytes.fromhex("7a00e49441461f5a")
    cipher = BlockCipher(ciphers.kernel("skipjack", "fast"), CHIP, "encrypt")
    cipher.set_key(key)
    assert cipher.transform(bytes(8)) != ciphertext
    cipher.set_key(key[::-1])
    assert cipher.transform(bytes(8))[::-1] == ciphertext


@pytest.mark.parametrize(
    ("profile", "mcu"), [("small", "attiny45"), ("fast", "attiny45"), ("turbo", "attiny85")]
)
def test_both_directions_fit_together(profile, mcu):
    measured = bench.measure_blocks((ciphers.kernel("skipjack", profile), chips.chip(mcu)))
    assert [row.unfit for row in measured if row.function == "program_both"] == [None]


def cycles_when_deferring(steps, direction, folder):
    """Verify `fast` with another choice of the steps that pass their number on."""
    kernel = ciphers.kernel("skipjack", "fast")
    text, changed = re.subn(
        r"(?m)^(_skipjack_fast .*, )0x\w+$", rf"\g<1>{steps:#x}", kernel.source.read_text()
    )
    assert changed == 2
    source = folder / f"deferring_{steps:x}.S"
    source.write_text(text)
    cipher = BlockCipher(kernel, CHIP, direction, build(source, flags=[f"-I{kernel.source.parent}"]))
    cipher.verify(random_inputs(kernel, 4))
    return cipher.calls[direction][0].cycles


@pytest.mark.parametrize("direction", ["encrypt", "decrypt"])
def test_any_choice_of_deferring_steps_is_correct_and_these_are_slower(direction, tmp_path):
    chance = random.Random(5)
    shipped = BlockCipher(ciphers.kernel("skipjack", "fast"), CHIP, direction)
    shipped.verify(random_inputs(shipped.kernel, 1))
    for steps in (0, 0xFFFFFFFF, chance.getrandbits(32), chance.getrandbits(32)):
        assert cycles_when_deferring(steps, direction, tmp_path) > shipped.calls[direction][0].cycles


@pytest.mark.parametrize("direction", ["encrypt", "decrypt"])
def test_the_search_prices_the_shipped_choice_exactly(direction):
    search = runpy.run_path(str(ROOT / "harness" / "search" / "skipjack_numbers.py"))["search"]
    cycles, _ = search(sorted(range(1, 33), reverse=direction == "decrypt"))
    measured = bench.measure_blocks((ciphers.kernel("skipjack", "fast"), CHIP))
    word_xors = 2 * 2 * (8 + 1)  # In each half, eight in rule A and one in rule B
    assert [row.steps["mix"] for row in measured if row.function == direction] == [word_xors + cycles]
