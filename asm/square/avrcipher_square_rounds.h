// SPDX-License-Identifier: MIT
// Square's middle rounds for an expanded key: a mix, a round key and an S-box, on state in registers.
//
// Every table index starts as a copy of something. Loading a key byte in place of that copy makes the
// copy free, so the key goes in wherever an index starts, and key set-up stores what must go in there
// for the right key to come out. Each _round macro has a _key macro beside it that does so.
//
// The _round macros read the key at Y+, clobber the table pointers, and leave each pair of a word
// swapped: the registers a0 a1 a2 a3 end up holding the S-box of b1 b0 b3 b2.
//
// The _key macros store word j of the round key (k0, k1, k2, k3) in the 16 bytes at Z. They clobber
// r0 and X.
#include "avrcipher_square_asm.h"
#ifdef AVRCIPHER_ASM

// Byte i of word j. Transposing exchanges the two strides, and swapping the pairs changes `flip`.
#define S(j, i) ((first + (((j) * word_stride) ^ ((i) * byte_stride) ^ flip)) % wrap)
#define WORD(j) S(j, 0), S(j, 1), S(j, 2), S(j, 3)

// index = the key byte at Y+ ^ x
.macro _square_start index, x
    _step   add_key
    ld      \index, Y+
    eor     \index, \x
.endm

// Substitute x, with a key byte added. Expects the S-box page in ZH.
.macro _square_substitute place, x
    _square_start ZL, \x
    _step   sub
    _load   \place, \x
.endm

// Substitute the byte that differs by `difference` from the last one, which is still in ZL.
.macro _square_substitute_next place, result, difference
    _step   mix
    eor     ZL, \difference
    _step   sub
    _load   \place, \result
.endm

// Mix. With p = a0^a1, q = a2^a3 and v = 2(a0^a2):
//   b0 = a1^q^2p    b1 = b0^(p^v)    b2 = a3^p^2q    b3 = b2^(q^v)
//
// Key bytes go in at four places, and reach (b0, b1, b2, b3) like this:
//   into p: (2, 3, 1, 1)    into a0^a2: (0, 2, 0, 2)    into b0: (1, 1, 0, 0)    into b2: (0, 0, 1, 1)
// Mix(k) comes out if they are k0^k1^k2^k3, k0^k2^(kq/2), k1^3kq and k3^3kq, where kq = k2^k3. With
// `halved`, the last goes into the index of 2q instead. The other arguments are offsets from Z.
.macro _square_mix_key k0, k1, k2, k3, into_p, into_v, into_b0, into_b2, halved
    _square_sum 0, \k2, \k3
    _square_sum XL, \k0, \k1
    eor     XL, 0
    std     Z + (\into_p), XL
    mov     XL, 0
    _square_halve XL, XH
    eor     XL, \k0
    eor     XL, \k2
    std     Z + (\into_v), XL
    mov     XL, 0
    _double XL, XH, SQUARE_FIELD
    eor     0, XL
    _square_sum XL, 0, \k1
    std     Z + (\into_b0), XL
    eor     0, \k3
    .if \halved
        _square_halve 0, XH
    .endif
    std     Z + (\into_b2), 0
.endm

// With the tables in SRAM, under X and Z. Each product lands in ZL, where it becomes an S-box index.
.macro _square_sram_word a0, a1, a2, a3
    _square_start XL, \a0
    _step   mix
    eor     XL, \a1                     // p
    eor     \a0, \a2
    eor     \a2, \a3                    // q
    eor     \a3, XL
    ld      ZL, X
    eor     ZL, \a1
    eor     ZL, \a2                     // b0
    _step   add_key
    ld      \a1, Y+
    eor     ZL, \a1
    _step   sub
    ld      \a1, Z
    _step   mix
    eor     ZL, XL
    _square_start XL, \a0
    _step   mix
    ld      \a0, X                      // v
    _square_start XL, \a2
    _step   mix
    eor     \a2, \a0
    _square_substitute_next sram_page, \a0, \a0
    _step   mix
    ld      ZL, X
    _square_substitute_next sram_page, \a3, \a3
    _square_substitute_next sram_page, \a2, \a2
.endm

.macro _square_sram_round
    _each 4, _square_sram_word WORD(n)
.endm

.macro _square_sram_key j, key:vararg
    _square_mix_key \key, (4 * \j), (4 * \j + 2), (4 * \j + 1), (4 * \j + 3), 1
.endm

// With the tables in flash there is one pointer, so all the doublings come first. This leaves b0 in
// a1, b2 in a3, b2^b3 in a2 and b0^b1 in `v`, and frees a0.
.macro _square_flash_word a0, a1, a2, a3, v
    _square_start ZL, \a0
    _step   mix
    eor     ZL, \a2
    _lpm    \v
    eor     \a2, \a3                    // q
    _lookup flash_page, ZL, \a2
    eor     \a3, ZL
    _square_start ZL, \a0
    _step   mix
    eor     ZL, \a1                     // p
    eor     \a3, ZL                     // b2
    _lpm    \a0
    eor     \a1, \a0
    eor     \a1, \a2                    // b0
    eor     \a2, \v
    eor     \v, ZL
.endm

// Each word borrows the register that the one before it freed, and the first borrows r1. The S-boxes
// then go from last word to first, which hands the registers back.
.macro _square_flash_round
    _step   mix
    _page   ZH, square_times2, flash_page
    _square_flash_word WORD(0), 1
    _each 3, _square_flash_word WORD(n + 1), S(n, 0)
    _step   sub
    _page   ZH, square_sbox, flash_page
    _each 3, _square_flash_substitute WORD(3 - n), S(2 - n, 0)
    _square_flash_substitute WORD(0), 1
.endm

.macro _square_flash_substitute a0, a1, a2, a3, v
    _square_substitute flash_page, \a1
    _square_substitute_next flash_page, \a0, \v
    _square_substitute flash_page, \a3
    _square_substitute_next flash_page, \a2, \a2
.endm

.macro _square_flash_key j, key:vararg
    _square_mix_key \key, (2 * \j + 1), (2 * \j), (14 - 2 * \j), (15 - 2 * \j), 0
.endm

// InvMix, by the equations of _unmix_column. This leaves b1 in a0, b0^b1 in a1, b3 in a2 and b2 in a3.
.macro _square_inverse_word place, pointer, a0, a1, a2, a3
    _square_start low_of_\pointer, \a1
    _step   mix
    eor     \a2, \a0
    eor     \a3, \a2                    // f
    eor     low_of_\pointer, \a3        // s
    _load   \place, low_of_\pointer, \pointer
    eor     low_of_\pointer, \a2        // t
    _load   \place, \a2, \pointer
    eor     \a2, \a0                    // g
    eor     \a1, \a2                    // h
    eor     low_of_\pointer, \a1        // m
    _load   \place, \a0, \pointer
    eor     low_of_\pointer, \a0        // 3m
    eor     \a0, \a3
    eor     \a2, low_of_\pointer
    eor     \a3, low_of_\pointer
.endm

.macro _square_inverse_substitute place, a0, a1, a2, a3
    _square_substitute \place, \a0
    _square_substitute_next \place, \a1, \a1
    _square_substitute \place, \a3
    _square_substitute \place, \a2
.endm

.macro _square_inverse_sram_round
    _each 4, _square_inverse_word sram_page, X, WORD(n)
    _each 4, _square_inverse_substitute sram_page, WORD(n)
.endm

.macro _square_inverse_flash_round
    _step   mix
    _page   ZH, square_times2, flash_page
    _each 4, _square_inverse_word flash_page, Z, WORD(n)
    _step   sub
    _page   ZH, square_inverse_sbox, flash_page
    _each 4, _square_inverse_substitute flash_page, WORD(n)
.endm

// A key byte in s reaches (b0, b1, b2, b3) times (8, 12, 10, 14), so it alone sets b0^b1: it is kp/4,
// where kp = k0^k1. The other three go into b1, b2 and b3, and take its share off again.
.macro _square_inverse_key j, k0, k1, k2, k3
    _square_sum 0, \k0, \k1
    mov     XL, 0
    _double XL, XH, SQUARE_FIELD
    _square_sum XH, XL, \k0
    std     Z + (4 + 3 * \j), XH        // k1 ^ 3kp
    _square_halve 0, XH
    eor     XL, 0
    _square_halve 0, XH
    std     Z + \j, 0
    _square_sum 0, XL, \k2
    std     Z + (5 + 3 * \j), 0         // k2 ^ 2kp ^ kp/2
    eor     XL, \k0
    eor     XL, \k1
    eor     XL, \k3
    std     Z + (6 + 3 * \j), XL        // k3 ^ 3kp ^ kp/2
.endm

#endif
