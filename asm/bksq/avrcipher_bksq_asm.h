// SPDX-License-Identifier: MIT
// What every BKSQ kernel shares: sizes, the naming of the state, and multiplication by shifts.
//
// Mix adds 2(a^b^c) to each byte of a column (a, b, c), and InvMix adds f7(a^b^c). The InvMix that
// opens the cipher cancels against the first Mix, so the kernels encrypt like this:
//
//   s ^= Mix(k0);   for r = 1 .. R-1: Sub, Shift, s ^= kr, Mix;   Sub, Shift, s ^= kR
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#else
#include "../include/avrcipher_asm.h"
#endif
#endif

#if defined(AVRCIPHER_ASM) && !defined(AVRCIPHER_BKSQ_ASM_H)
#define AVRCIPHER_BKSQ_ASM_H

// Set the symbols that the other macros follow. The expanded key is the columns w[0] .. w[last].
.macro _bksq_sizes bytes
    .set key_bytes, \bytes
    .if (key_bytes != 12) && (key_bytes != 18) && (key_bytes != 24)
        .error "a BKSQ key has 12, 18 or 24 bytes"
    .endif
    .set key_columns, key_bytes / 3
    .set rounds, 2 * key_columns + 2
    .set last, 4 * rounds + 3
.endm

// Set `constant` to the round constant that enters column n of the expanded key.
.macro _bksq_constant n
    .set constant, 1
    .rept (\n) / key_columns
        .set constant, (constant << 1) ^ ((constant >> 7) * AVRCIPHER_RIJNDAEL_FIELD)
    .endr
.endm

// Row i of column j is in slot SLOT(j, i) of 12 after `shifts` Shifts, which are only renamings.
#define SLOT(j, i) (4 * (i) + (((j) - (i) * shifts) & 3))

// sum = a ^ b ^ c
.macro _bksq_sum sum, a, b, c
    mov     \sum, \a
    eor     \sum, \b
    eor     \sum, \c
.endm

// Add `term` to a, b and c.
.macro _bksq_spread term, a, b, c
    eor     \a, \term
    eor     \b, \term
    eor     \c, \term
.endm

#endif
