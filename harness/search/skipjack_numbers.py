# SPDX-License-Identifier: MIT
"""Plan where Skipjack's fast kernel adds the step numbers.

A word owes the constants that have not been added to it yet. Entering G with a debt costs two cycles,
whether the word settles it or passes it on. For one cycle, G can give its result any debt at all, so
the best plan picks those that later step numbers cancel. The flow below is that of
asm/skipjack/avrcipher_skipjack_fast.S, on the debts alone.

A debt is a sum: a constant in its low byte, and a higher bit for each pick that is still open.
"""

from collections.abc import Iterator
from typing import NamedTuple

BYTE = 0xFF
KEEP = 64  # In the plan: G settles a copy, and its input goes on owing
PICK_CYCLES = 1
DEBT_CYCLES = 2


class Flow(NamedTuple):
    """The cycles so far, the debts of the words a, b, c and d, and the plan's entry for each step."""

    cycles: int
    debts: tuple[int, ...]
    plan: tuple[int, ...]


def given(zero: int, sums: tuple[int, ...]) -> tuple[int, ...]:
    """Rewrite sums without the highest pick in `zero`, which takes the value that makes that sum 0."""
    pick = 1 << zero.bit_length() - 1
    return tuple(value ^ zero if value & pick else value for value in sums)


def shape(debts: tuple[int, ...]) -> tuple[int, ...]:
    """Rename the picks, so that flows which can reach the same debts compare equal."""
    names = len(debts)
    debts = tuple(debt & BYTE | debt >> 8 << 8 + names for debt in debts)
    for word in range(names):
        if debts[word] >> 8 + names:
            debts = given(debts[word] ^ 1 << 8 + word, debts)
    return debts


def charged(flow: Flow, word: int) -> Iterator[Flow]:
    """Yield the flow once it has paid for a word's debt, and once a pick has cancelled it, if one can."""
    debt = flow.debts[word]
    yield flow._replace(cycles=flow.cycles + (DEBT_CYCLES if debt else 0))
    if debt > BYTE:
        yield Flow(flow.cycles, given(debt, flow.debts), given(debt, flow.plan))


def ways(debt: int, step: int, backwards: bool) -> Iterator[tuple[int, int, int, int]]:
    """Yield each way through G: its cycles, the plan's entry, and the debts of its result and its input."""
    rule_b = step & 8
    inputs = ((0, 0), (KEEP, debt)) if backwards and rule_b and debt else ((0, 0),)
    for flag, kept in inputs:
        yield 0, flag, 0, kept
    if backwards and rule_b and step & 3 != 3:  # G is added straight to another word
        return
    pick = 1 << 8 + step
    for flag, kept in inputs:
        yield PICK_CYCLES, pick | flag, pick, kept
    if backwards or not rule_b:
        yield 0, debt, debt, debt


def following(flow: Flow, step: int, backwards: bool) -> Iterator[Flow]:
    """Yield every flow one step on."""
    number, next_number = (((step + ahead) ^ (31 * backwards)) + 1 for ahead in (0, 1))
    for cycles, (a, b, c, d), plan in charged(flow, 0):
        for more, entry, g, kept in ways(a, step, backwards):
            if step & 15 < 7:
                debts = g ^ d ^ number, g, b, c
            elif step & 15 == 7:  # Takes in the XOR of the next step
                debts = g ^ d ^ number, d ^ number ^ next_number, b, c
            elif step & 15 == 8:
                debts = d, g, b, c
            else:
                debts = d, g, kept ^ b ^ number, c
            yield Flow(cycles + more, debts, (*plan, entry))


def search(backwards: bool, margin: int = 4) -> tuple[int, list[int]]:
    """Return the cycles that the step numbers cost under the best plan found, and that plan.

    Flows that trail the cheapest by more than `margin` are dropped. Twice the default finds no
    cheaper plan, and takes a minute.
    """
    flows = [Flow(0, (0, 0, 0, 0), ())]
    for step in range(32):
        flows = sorted(new for old in flows for new in following(old, step, backwards))
        near = [flow for flow in flows if flow.cycles <= flows[0].cycles + margin]
        flows = list({shape(flow.debts): flow for flow in reversed(near)}.values())
    for word in range(4):
        flows = [new for old in flows for new in charged(old, word)]
    best = min(flows)
    return best.cycles, [entry & BYTE for entry in best.plan]


def main() -> None:
    """Print the winner for each direction."""
    for direction in ("encrypt", "decrypt"):
        cycles, plan = search(direction == "decrypt")
        entries = (
            f"KEEP + {entry - KEEP}".removesuffix(" + 0") if entry & KEEP else str(entry) for entry in plan
        )
        print(f"{direction}, {cycles} cycles:", ", ".join(entries))


if __name__ == "__main__":
    main()
