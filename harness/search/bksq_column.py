# SPDX-License-Identifier: MIT
"""Find the cheapest AVR code for one three-byte column of BKSQ or CURUPIRA, by exhaustive search.

BKSQ's Mix and InvMix both add t = factor * (a^b^c) to a, b and c, so one search serves both. CURUPIRA's
factor is 2, and it adds t to a, u = factor * t to b, and both to c. With the fewest multiplications, one
and two, every value that a register can hold is a sum of a, b, c, t and u: five bits. A further
multiplication costs at least two cycles more, and is not searched.

Costs leave out key addition, the S-box loads themselves and changes of table page.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

A, B, C, T, U = 1, 2, 4, 8, 16
SUM = A | B | C

# For the first multiplication and the second: each value that it can take, and that times the factor.
PRODUCTS = ({SUM: T}, {T: U, T | SUM: U | T})


class Matrix(NamedTuple):
    """The results of a column, and the multiplications that they need."""

    outputs: frozenset[int]
    multiplications: int


BKSQ = Matrix(frozenset((A | T, B | T, C | T)), 1)
CURUPIRA = Matrix(frozenset((A | T, B | U, C | T | U)), 2)


@dataclass(frozen=True)
class Model:
    """What the code may use, and where its results must go."""

    title: str
    lookup: int = 0  # Cycles of a look-up in a table of the factor or of the factor + 1; 0 for none
    shift: bool = False  # Doubling by lsl, sbc, andi, eor, which BKSQ's InvMix cannot use
    copy: int = 1  # Cycles of a mov; 0 where a key load takes its place
    movw: bool = False  # Two columns share each copy between registers, at half a cycle each
    indexed: bool = True  # Each result must pass through the pointer, to index the S-box
    spare: int = 2  # Registers beside the column and the pointer
    matrix: Matrix = BKSQ


class State(NamedTuple):
    """The pointer's low byte, the other registers (0 if free) and the results already looked up."""

    pointer: int
    registers: tuple[int, ...]
    done: frozenset[int]
    multiplied: int


class Move(NamedTuple):
    """Instructions, as the values that they leave in the pointer (place 0) and the registers."""

    cycles: float
    text: str
    writes: dict[int, int]
    multiplies: bool = False


MODELS = (
    Model("BKSQ: table in flash, results left in registers", lookup=3, indexed=False),
    Model("BKSQ: table in flash, results into the S-box", lookup=3),
    Model("BKSQ: no table, results into the S-box", shift=True),
    Model("BKSQ: no table, movw across two columns", shift=True, movw=True),
    Model("BKSQ: table in flash, movw across two columns", lookup=3, movw=True),
    Model("BKSQ: table in SRAM, key loads for copies", lookup=2, copy=0),
    Model("CURUPIRA: table in flash, results into the S-box", lookup=3, matrix=CURUPIRA),
    Model("CURUPIRA: no table, results into the S-box", shift=True, matrix=CURUPIRA),
    Model("CURUPIRA: table in SRAM, key loads for copies", lookup=2, copy=0, spare=1, matrix=CURUPIRA),
)


def name(value: int) -> str:
    """Spell a value, such as a^t."""
    return "^".join(letter for bit, letter in enumerate("abctu") if value >> bit & 1) or "0"


def moves(state: State, model: Model) -> Iterator[Move]:
    """Yield every instruction, or doubling sequence, that the model allows next."""
    values = (state.pointer, *state.registers)
    products = PRODUCTS[state.multiplied] if state.multiplied < model.matrix.multiplications else {}
    for target, old in enumerate(values):
        where = "pointer" if target == 0 else "register"
        if model.lookup and state.pointer in products:
            for product in (products[state.pointer], products[state.pointer] ^ state.pointer):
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
            if model.shift and value in products:
                double, twice = f"double {name(value)}", products[value]
                yield Move(4, f"{double} away, into {where}", {source: 0, target: twice}, True)
                yield Move(4, f"{double} in place, losing {name(old)}", {source: twice, target: 0}, True)
                yield Move(
                    5, f"{double} away, onto {where} {name(old)}", {source: 0, target: old ^ twice}, True
                )


def after(state: State, move: Move, model: Model) -> State:
    """Apply a move. A result that reaches the pointer is looked up at once."""
    values = [move.writes.get(place, old) for place, old in enumerate((state.pointer, *state.registers))]
    done = state.done | (model.matrix.outputs & {values[0]}) if model.indexed else state.done
    return State(values[0], tuple(sorted(values[1:])), done, state.multiplied + move.multiplies)


@cache
def span(values: frozenset[int]) -> frozenset[int]:
    """Return every sum of the values."""
    sums = {0}
    for value in values:
        sums |= {value ^ other for other in sums}
    return frozenset(sums)


def viable(state: State, matrix: Matrix) -> bool:
    """Tell whether the results that are still to come can be made from what is left."""
    sums = span(frozenset((state.pointer, *state.registers)))
    if state.multiplied == matrix.multiplications:
        return sums >= matrix.outputs - state.done
    if not state.multiplied:
        return sums >= {A, B, C}
    return any(
        span(sums | {product}) >= matrix.outputs - state.done
        for value, product in PRODUCTS[1].items()
        if value in sums
    )


def at_least(state: State, model: Model) -> int:
    """Bound the cycles still to come: the multiplications, and one instruction for each missing value."""
    values = {state.pointer, *state.registers}
    waiting = model.matrix.outputs - state.done
    cycles = len(waiting - values) + (model.copy * len(waiting & values) if model.indexed else 0)
    left = model.matrix.multiplications - state.multiplied
    if left and model.lookup and state.pointer not in PRODUCTS[state.multiplied]:
        cycles += model.copy if values & PRODUCTS[state.multiplied].keys() else 1
    return cycles + left * (model.lookup or 4)


def search(model: Model) -> tuple[float, tuple[str, ...]]:
    """Return the fewest cycles, and one program that takes them.

    Registers for the S-box results are not charged, so the figure is also a lower bound.
    """
    start = State(0, (0,) * model.spare + (A, B, C), frozenset(), 0)
    order = count(1)
    queue: list[tuple[float, int, float, State, tuple[str, ...]]] = [(0, 0, 0, start, ())]
    best: dict[State, float] = {start: 0}
    while True:
        _, _, cycles, state, program = heapq.heappop(queue)
        if cycles > best[state]:
            continue
        if model.matrix.outputs.issubset(state.done if model.indexed else state.registers):
            return cycles, program
        for move in moves(state, model):
            following, total = after(state, move, model), cycles + move.cycles
            if total < best.get(following, total + 1) and viable(following, model.matrix):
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
