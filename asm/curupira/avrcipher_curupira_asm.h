// SPDX-License-Identifier: MIT
// What every CURUPIRA kernel shares: the tables, the permutation and the column.
// Byte 3j + i of a block or key is row i of column j, and a column's rows are called a, b and c.
#ifndef AVRCIPHER_CURUPIRA_ASM_H
#define AVRCIPHER_CURUPIRA_ASM_H
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#include "avrcipher_curupira_rounds.h"
#else
#include "../include/avrcipher_asm.h"
#include "../avrcipher_curupira_rounds.h"
#endif
#endif

#ifdef AVRCIPHER_ASM

#define CURUPIRA_FIELD 0x14d

// The 4-bit boxes of Barreto and Rijmen's revised Khazad, one entry a hex digit. Each is two numbers,
// because an assembler built for a 32-bit host has no wider arithmetic.
#define CURUPIRA_BOX(m, n, x) (((m ^ (((x) >> 3) * (m ^ n))) >> (28 - (4 * ((x) & 7)))) & 15)
#define CURUPIRA_P(x) CURUPIRA_BOX(0x3fe054bc, 0xda967821, x)
#define CURUPIRA_Q(x) CURUPIRA_BOX(0x9e56a23c, 0xf04d7b18, x)

// Set `result` to S[x]: three layers of P and Q, whose nibbles trade their inner bit pairs in between.
.macro _curupira_sbox result, x
    .set sbox_h, CURUPIRA_P((\x) >> 4)
    .set sbox_l, CURUPIRA_Q((\x) & 15)
    .set sbox_mh, CURUPIRA_Q((sbox_h & 12) | (sbox_l >> 2))
    .set sbox_ml, CURUPIRA_P(((sbox_h & 3) << 2) | (sbox_l & 3))
    .set sbox_h, CURUPIRA_P((sbox_mh & 12) | (sbox_ml >> 2))
    .set \result, (sbox_h << 4) | CURUPIRA_Q(((sbox_mh & 3) << 2) | (sbox_ml & 3))
.endm

// The two bytes of u (x^8 + x^5 + x^3), CURUPIRA-2's feedback. The paper calls them T1 and T0.
.macro _curupira_high result, u
    .set \result, (\u) ^ ((\u) >> 3) ^ ((\u) >> 5)
.endm

.macro _curupira_low result, u
    .set \result, (((\u) << 3) ^ ((\u) << 5)) & 0xff
.endm

// The table avrcipher_curupira_<map>_<place>, where `map` is sbox, high or low.
.macro _curupira_table map, place
    _table curupira_\map, \place, _gf_bytes CURUPIRA_FIELD, _curupira_\map
.endm

.macro _curupira_times_table factor, place
    _table curupira_times\factor, \place, _gf_bytes CURUPIRA_FIELD, _gf_identity, \factor
.endm

// Where byte i lies after `count` permutations. Row r of column j trades places with column j ^ r.
#define PERMUTED(i, count) ((3 * (((i) / 3) ^ (((i) % 3) * ((count) & 1)))) + ((i) % 3))

// The column. With t = a^b^c it is a' = a^2t, b' = b^4t and c' = c^6t.
//
// Given a, b and the sum b^c, this leaves a', b' and b'^c', which is b^c^2t. Keeping the sum saves an
// instruction in the S-box layer: once b' is in the table pointer, one XOR makes it c'.
// harness/search/bksq_column.py finds no shorter way into the S-box.
// `new_b` is b, or ZL if b' is looked up next. Expects the doubling page in ZH; clobbers ZL.
.macro _curupira_mix place, a, b, sum, new_b
    mov     ZL, \sum
    eor     ZL, \a
    _load   \place, ZL
    eor     \a, ZL
    eor     \sum, ZL
    _load   \place, ZL
    .if (\new_b) == ZL
        eor     ZL, \b
    .else
        eor     \b, ZL
    .endif
.endm

// That on the whole state, which is in the registers from `first`, permuted `count` times. Leaves the
// sums in row 2. Column 0 goes last, so that its `new_b` can be ZL. Clobbers Z.
#define MIXED(i) (mixed_first + PERMUTED(i, mixed_count))
.macro _curupira_mix_state place, first, count, new_b
    .set mixed_first, \first
    .set mixed_count, \count
    _curupira_times_table 2, \place
    _step   mix
    _page   ZH, curupira_times2, \place
    _each 4, eor MIXED(3 * n + 2), MIXED(3 * n + 1)
    _each 3, _curupira_mix \place, MIXED(3 * n + 3), MIXED(3 * n + 4), MIXED(3 * n + 5), MIXED(3 * n + 4)
    _curupira_mix \place, MIXED(0), MIXED(1), MIXED(2), \new_b
.endm

// Set high:low to the feedback of u without tables, by Horner's rule from the lowest power up.
.macro _curupira_feedback_by_shifts high, low, u
    mov     \high, \u
    clr     \low
    .irp gap, 2, 3
        .rept \gap
            lsr     \high
            ror     \low
        .endr
        eor     \high, \u
    .endr
.endm

#endif
#endif
