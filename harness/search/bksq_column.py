# SPDX-License-Identifier: MIT
"""Find the cheapest AVR code for one BKSQ column, by exhaustive search.

Mix and InvMix both add t = factor * (a^b^c) to a, b and c, so one search serves both. With a single
multiplication, every value that a register can hold is a sum of a, b, c and t: four bits. A second
multiplication costs at least two cycles more, and is not searched.

Costs leave out key addition, the S-box loads themselves and changes of table page.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

A, B, C, T = 1, 2, 4, 8
SUM = A | B | C
OUTPUTS = frozenset((A | T, B | T, C | T))
SPARE_REGISTERS = 2


@dataclass(frozen=True)
class Model:
    """What the code may use, and where its results must go."""

    title: str
    lookup: int = 0  # Cycles of a look-up in a table of t or of t^a^b^c; 0 for no table
    shift: bool = False  # Doubling by lsl, sbc, andi, eor, which only Mix can use
    copy: int = 1  # Cycles of a mov; 0 where a key load takes its place
    movw: bool = False  # Two columns share each copy between registers, at half a cycle each
    indexed: bool = True  # Each result must pass through the pointer, to index the S-box


class State(NamedTuple):
    """The pointer's low byte, the other registers (0 if free) and the results already looked up."""

    pointer: int
    registers: tuple[int, ...]
    done: frozenset[int]
    multiplied: bool


class Move(NamedTuple):
    """Instructions, as the values that they leave in the pointer (place 0) and the registers."""

    cycles: float
    text: str
    writes: dict[int, int]
    multiplies: bool = False


MODELS = (
    Model("Table in flash, results left in registers", lookup=3, indexed=False),
    Model("Table in flash, results into the S-box", lookup=3),
    Model("No table, results into the S-box", shift=True),
    Model("No table, movw across two columns", shift=True, movw=True),
    Model("Table in flash, movw across two columns", lookup=3, movw=True),
    Model("Table in SRAM, key loads for copies", lookup=2, copy=0),
)


def name(value: int) -> str:
    """Spell a value, such as a^t."""
    return "^".join(letter for bit, letter in enumerate("abct") if value >> bit & 1) or "0"


def moves(state: State, model: Model) -> Iterator[Move]:
    """Yield every instruction, or doubling sequence, that the model allows next."""
    values = (state.pointer, *state.registers)
    for target, old in enumerate(values):
        where = "pointer" if target == 0 else "register"
        if model.lookup and not state.multiplied and state.pointer == SUM:
            for product in (T, T | SUM):
                yield Move(model.lookup, f"look up {name(product)} into {where}", {target: product}, True)
        for source, value in enumerate(values):
            if source == target or not value:
                continue
            yield Move(
                0.5 if model.movw and source and target else model.copy,
                f"mov {where}, {name(value)}",
                {target: value},
            )
            if old:
                yield Move(1, f"eor {where} {name(old)}, {name(value)}", {target: old ^ value})
            if model.shift and not state.multiplied and value == SUM:
                yield Move(4, f"double a^b^c away, into {where}", {source: 0, target: T}, True)
                yield Move(4, f"double a^b^c in place, losing {name(old)}", {source: T, target: 0}, True)
                yield Move(
                    5, f"double a^b^c away, onto {where} {name(old)}", {source: 0, target: old ^ T}, True
                )


def after(state: State, move: Move, model: Model) -> State:
    """Apply a move. A result that reaches the pointer is looked up at once."""
    values = [move.writes.get(place, old) for place, old in enumerate((state.pointer, *state.registers))]
    done = state.done | (OUTPUTS & {values[0]}) if model.indexed else state.done
    return State(values[0], tuple(sorted(values[1:])), done, state.multiplied or move.multiplies)


@cache
def span(values: frozenset[int]) -> frozenset[int]:
    """Return every sum of the values."""
    sums = {0}
    for value in values:
        sums |= {value ^ other for other in sums}
    return frozenset(sums)


def viable(state: State) -> bool:
    """Tell whether the results that are still to come can be made from what is left."""
    needed = OUTPUTS - state.done if state.multiplied else {A, B, C}
    return span(frozenset((state.pointer, *state.registers))).issuperset(needed)


def at_least(state: State, model: Model) -> int:
    """Bound the cycles still to come: the multiplication, and an XOR for each result not yet made."""
    unmade = OUTPUTS - state.done - {state.pointer, *state.registers}
    return len(unmade) + (0 if state.multiplied else model.lookup or 4)


def search(model: Model) -> tuple[float, tuple[str, ...]]:
    """Return the fewest cycles, and one program that takes them.

    Registers for the S-box results are not charged, so the figure is also a lower bound.
    """
    start = State(0, (0,) * SPARE_REGISTERS + (A, B, C), frozenset(), False)
    order = count(1)
    queue: list[tuple[float, int, float, State, tuple[str, ...]]] = [(0, 0, 0, start, ())]
    best: dict[State, float] = {start: 0}
    while True:
        _, _, cycles, state, program = heapq.heappop(queue)
        if cycles > best[state]:
            continue
        if OUTPUTS.issubset(state.done if model.indexed else state.registers):
            return cycles, program
        for move in moves(state, model):
            following, total = after(state, move, model), cycles + move.cycles
            if total < best.get(following, total + 1) and viable(following):
                best[following] = total
                hope = total + at_least(following, model)
                heapq.heappush(queue, (hope, next(order), total, following, (*program, move.text)))


def main() -> None:
    """Print the winner under each model."""
    for model in MODELS:
        cycles, program = search(model)
        print(f"{model.title}: {cycles:g} cycles", *program, sep="\n    ", flush=True)


if __name__ == "__main__":
    main()
