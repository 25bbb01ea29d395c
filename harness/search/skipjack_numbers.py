# SPDX-License-Identifier: MIT
"""Choose the steps at which Skipjack's fast kernel passes a word's debt on, rather than settle it.

A word owes the step numbers that have not been added to it yet. Entering G with a debt costs two
cycles either way, and with none it costs nothing, so the best choice makes the most debts cancel.
The flow below is that of asm/skipjack/avrcipher_skipjack_fast.S, on the debts alone.
"""

from collections.abc import Iterator

Debts = tuple[int, int, int, int]
Choice = tuple[int, int]  # Cycles so far, and a bit for each step that deferred


def cost(*debts: int) -> int:
    """Return the cycles that these words take to enter G, or to be stored."""
    return 2 * sum(debt != 0 for debt in debts)


def options(debts: Debts, step: int, numbers: list[int]) -> Iterator[tuple[Debts, int, int]]:
    """Yield the next debts, the cycles and the bit of each way through one step of A, or four of B."""
    a, b, c, d = debts
    if step & 8:
        first = numbers[step + 1]
        join = 0 if step & 4 else first ^ numbers[step + 4]
        for kept, bit in ((0, 0), (b, 1 << step + 3)):
            yield (first, kept ^ join, kept ^ numbers[step + 3], numbers[step + 2]), cost(*debts), bit
    else:
        for kept, bit in ((0, 0), (a, 1 << step)):
            second = d ^ numbers[step] ^ numbers[step + 1] if step & 7 == 7 else kept
            yield (kept ^ d ^ numbers[step], second, b, c), cost(a), bit


def search(numbers: list[int]) -> Choice:
    """Return the cheapest of all choices, for the step numbers in the order of execution."""
    best: dict[Debts, Choice] = {(0, 0, 0, 0): (0, 0)}
    for step in (*range(8), 8, 12, *range(16, 24), 24, 28):
        following: dict[Debts, Choice] = {}
        for debts, (cycles, bits) in best.items():
            for after, more, bit in options(debts, step, numbers):
                choice = (cycles + more, bits | bit)
                following[after] = min(choice, following.get(after, choice))
        best = following
    return min((cycles + cost(*debts), bits) for debts, (cycles, bits) in best.items())


def main() -> None:
    """Print the winner for each direction."""
    numbers = list(range(1, 33))
    for direction, order in (("encrypt", numbers), ("decrypt", numbers[::-1])):
        cycles, bits = search(order)
        print(f"{direction}: {bits:#x}, {cycles} cycles")


if __name__ == "__main__":
    main()
