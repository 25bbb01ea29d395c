// SPDX-License-Identifier: MIT
// What every Square kernel shares: the field and the S-boxes.
//
// The InvMix that opens the cipher cancels against the first Mix, so the kernels encrypt like this:
//
//   s ^= Mix(k0);   for r = 1 .. 7: Sub, Transpose, s ^= kr, Mix;   Sub, Transpose, s ^= k8
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#else
#include "../include/avrcipher_asm.h"
#endif
#endif

#ifdef AVRCIPHER_ASM

#define SQUARE_FIELD 0x1f5

// The S-box is inversion, then an affine map: each bit of the inverse adds one of these to b1.
#define SQUARE_AFFINE 0x7f, 0xda, 0xbc, 0x78, 0xf0, 0x60, 0xc0, 0x80

.macro _square_sbox result, x
    _gf_invert square_bits, \x
    .set \result, 0xb1
    .irp term, SQUARE_AFFINE
        .set \result, \result ^ (\term * (square_bits & 1))
        .set square_bits, square_bits >> 1
    .endr
.endm

// The lowest bit of term i is bit i, so the map comes undone one bit at a time.
.macro _square_inverse_sbox result, x
    .set square_rest, (\x) ^ 0xb1
    .set square_bits, 0
    .set square_bit, 1
    .irp term, SQUARE_AFFINE
        .if square_rest & square_bit
            .set square_rest, square_rest ^ \term
            .set square_bits, square_bits | square_bit
        .endif
        .set square_bit, square_bit << 1
    .endr
    _gf_invert \result, square_bits
.endm

.macro _square_sbox_tables place
    _table square_sbox, \place, _gf_bytes SQUARE_FIELD, _square_sbox
    _table square_inverse_sbox, \place, _gf_bytes SQUARE_FIELD, _square_inverse_sbox
.endm

// x = x / 2. Clobbers `mask` (r16 or above).
.macro _square_halve x, mask
    lsr     \x
    sbc     \mask, \mask
    andi    \mask, SQUARE_FIELD >> 1
    eor     \x, \mask
.endm

// sum = a ^ b
.macro _square_sum sum, a, b
    mov     \sum, \a
    eor     \sum, \b
.endm

#endif
