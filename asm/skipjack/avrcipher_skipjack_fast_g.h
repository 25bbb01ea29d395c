// SPDX-License-Identifier: MIT
// G and its inverse for the `fast` kernel, with F in flash and the key in registers.
//
// Either way it is the chain x[i + 2] = x[i] ^ F[x[i + 1] ^ key], from x0, x1 to x4, x5. The low bytes
// are x1, x3 and x5 in G, and x0, x2 and x4 in its inverse.
//
// Each index has to be copied into ZL or out of it, and an `ldi` more makes that copy add a constant.
// So G can give its result a debt that a later step number cancels, at half the price of settling one.
// The kernel's macro _skipjack_plan has an entry for each step, which says what the result is to owe.
// Any plan gives the same answer; harness/search/skipjack_numbers.py looks for the cheapest.
//
// The macros that look up expect F's page in ZH, and clobber ZL.
#include "avrcipher_skipjack_asm.h"
#ifdef AVRCIPHER_ASM

.set KEEP, 64                           // In a plan: G settles a copy, and its input goes on owing

// The key is in r0-r8 and LAST_KEY.
#define KEY(i) ((i) + (((i) / 9) * (LAST_KEY - 9)))
#define K(step, i) KEY(KEY_INDEX(step, i))

// x1 of a word, which indexes the first look-up, and x0.
#define FIRST(word) ((LOW(word) * (1 - backwards)) + (HIGH(word) * backwards))
#define SECOND(word) (HIGH(word) + LOW(word) - FIRST(word))
#define IS_LOW(register) ((register) & 1)

// target = source ^ constant
.macro _skipjack_copy target, source, constant=0
    .if \constant
        _step   mix
        ldi     \target, \constant
        _step   add_key
        eor     \target, \source
    .else
        _step   add_key
        mov     \target, \source
    .endif
.endm

.macro _skipjack_add_constant target, constant
    .if \constant
        _step   mix
        ldi     ZL, \constant
        eor     \target, ZL
    .endif
.endm

// Add to a word what it owes.
.macro _skipjack_settle word
    _skipjack_add_constant LOW(\word), OWED(\word)
    _skipjack_owe \word, OWED(\word)
.endm

.macro _skipjack_pick step, entries:vararg
    .set planned_step, 0
    .irp planned, \entries
        .if planned_step == (\step)
            .set entry, \planned
        .endif
        .set planned_step, planned_step + 1
    .endr
.endm

// Settle a word before its G, unless the plan has a use for the debt. Sets what the result will owe:
// `carried` if that is the word's own debt, which both indexes must then cancel, and otherwise `picked`.
.macro _skipjack_enter word, step, may_carry=1
    _skipjack_plan \step
    .set picked, entry & (KEEP - 1)
    .set carried, 0
    .if (\may_carry) && (picked == OWED(\word))
        .set carried, picked
        .set picked, 0
    .elseif !(backwards && ((\step) & 8) && (entry & KEEP))
        _skipjack_settle \word
    .endif
.endm

// result = old ^ F[ZL ^ key]
.macro _skipjack_feed result, old, key
    _step   add_key
    eor     ZL, \key
    _step   sub
    .if (\result) == (\old)
        _lpm    ZL
        eor     \result, ZL
    .else
        _lpm    \result
        eor     \result, \old
    .endif
.endm

// The same, with the result in ZL too, as the next index. A low byte goes on owing `carried`, or
// takes on `debt`.
.macro _skipjack_round result, old, key, debt=0
    .if carried && IS_LOW(\result)
        _skipjack_feed \result, \old, \key
        _skipjack_copy ZL, \result, carried
    .else
        _skipjack_feed ZL, \old, \key
        _skipjack_copy \result, ZL, (\debt * IS_LOW(\result))
    .endif
.endm

// x2 of a word that has been entered, into `result` and ZL.
.macro _skipjack_first_round result, word, step
    _skipjack_copy ZL, FIRST(\word), (carried * IS_LOW(FIRST(\word)))
    .if OWED(\word) != carried
        _skipjack_feed \result, SECOND(\word), K(\step, 0)
        _skipjack_add_constant \result, OWED(\word)
        _skipjack_copy ZL, \result
    .else
        _skipjack_round \result, SECOND(\word), K(\step, 0)
    .endif
.endm

// The other three rounds. Expects x2 in `result` and in ZL. With a `target`, x4 is added to that
// register instead of being kept.
.macro _skipjack_finish result, word, step, target
    _skipjack_round FIRST(\result), FIRST(\word), K(\step, 1), picked
    .ifb \target
        _skipjack_round SECOND(\result), SECOND(\result), K(\step, 2), picked
    .else
        _skipjack_feed ZL, SECOND(\result), K(\step, 2)
        eor     \target, ZL
    .endif
    _skipjack_feed FIRST(\result), FIRST(\result), K(\step, 3)
    _skipjack_owe \result, (OWED(\result) ^ carried ^ picked)
.endm

// result = G(word)
.macro _skipjack_g_into result, word, step
    _skipjack_enter \word, \step
    _skipjack_first_round SECOND(\result), \word, \step
    _skipjack_finish \result, \word, \step
.endm

.macro _skipjack_g word, step
    _skipjack_g_into \word, \word, \step
.endm

// target ^= G(word), for the price of G alone: x3 and x4 go from ZL into the target, so nothing has to
// copy them. Nor can the result take a debt. Clobbers TEMP.
.macro _skipjack_add_g target, word, step
    _skipjack_enter \word, \step, 0
    _skipjack_first_round TEMP, \word, \step
    _skipjack_feed ZL, FIRST(\word), K(\step, 1)
    eor     FIRST(\target), ZL
    _skipjack_feed ZL, TEMP, K(\step, 2)
    eor     SECOND(\target), ZL
    _skipjack_feed FIRST(\target), FIRST(\target), K(\step, 3)
.endm

#endif
