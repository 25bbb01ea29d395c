// SPDX-License-Identifier: MIT
// What the KLEIN profiles share: the S-box, the key schedule and the common parts of the columns.
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#else
#include "../include/avrcipher_asm.h"
#endif
#endif

#ifdef AVRCIPHER_ASM

// Digit i, from the left, of eight hex digits: a list that an expression can index.
#define KLEIN_DIGIT(digits, i) (((digits) >> (28 - 4 * (i))) & 15)

// Gong, Nikova and Law, "KLEIN: a new family of lightweight block ciphers". It is its own inverse.
#define KLEIN_SBOX 7, 4, 10, 9, 1, 15, 11, 0, 12, 3, 2, 6, 8, 14, 13, 5

// Emit the 256 bytes of a 4-bit box on both nibbles, times `factor`.
.macro _klein_squared_bytes factor, box:vararg
    _gf_field AVRCIPHER_RIJNDAEL_FIELD
    .irp high, \box
        .irp low, \box
            _gf_multiply squared, (16 * \high + \low), \factor
            .byte squared
        .endr
    .endr
.endm

.macro _klein_sbox_table place
    _table klein_sbox, \place, _klein_squared_bytes 1, KLEIN_SBOX
.endm

// Choose the variant, and the first of the registers that hold its subkey.
.macro _klein_variant key_bytes, first_register
    .if ((\key_bytes) != 8) && ((\key_bytes) != 10) && ((\key_bytes) != 12)
        .error "a KLEIN key has 8, 10 or 12 bytes"
    .endif
    .set KEY_BYTES, \key_bytes
    .set HALF, KEY_BYTES / 2
    .set ROUNDS, 2 * KEY_BYTES - 4
    .set KEY, \first_register
    .set KEY_END, KEY + KEY_BYTES - 1
.endm

// `round` counts the steps of the key schedule behind the subkey in registers. `turn` counts the
// renamings. A step swaps the halves and rotates each by a byte, so byte i is then in K(i).
#define KEY_AT(i, t) (KEY + HALF * (((i) / HALF + (t)) & 1) + (((i) + (t)) % HALF))
#define K(i) KEY_AT(i, turn)

.macro _klein_start at_round
    .set round, \at_round
    .set turn, \at_round
.endm

// Go one round on, or back with -1. Every rotation of key and state happens here, with no code.
.macro _klein_turn by=1
    .set round, round + (\by)
    .set turn, turn + (\by)
.endm

// For loops, which cannot rename: move the subkey as a turn `by` 1 or -1 would have renamed it.
// The result is under the names of turn 0. Clobbers `temp`.
.macro _klein_key_move by, temp
    .set period, HALF << (HALF & 1)     // Turns until every byte is back in its register
    .set stride, period + (\by)
    .set chain, 0
    .rept KEY_BYTES / period
        mov     \temp, KEY_AT(chain, 0)
        _each (period - 1), mov KEY_AT(chain, n * stride), KEY_AT(chain, (n + 1) * stride)
        mov     KEY_AT(chain, (period - 1) * stride), \temp
        .set chain, chain + HALF
    .endr
.endm

// The three parts of a key schedule step, under the names of the subkey that it makes. Each undoes
// itself. The last two clobber ZL, and the last expects the S-box page in ZH.
.macro _klein_key_sum
    _each HALF, eor K(HALF + n), K(n)
.endm

.macro _klein_key_count
    ldi     ZL, round
    eor     K(2), ZL
.endm

.macro _klein_key_substitute place
    _each 2, _lookup \place, K(HALF + 1 + n), K(HALF + 1 + n)
.endm

// One whole step in each direction, with the S-box page of flash in ZH. Both clobber ZL.
.macro _klein_next_key
    _klein_turn
    _step   schedule
    _klein_key_sum
    _klein_key_count
    _klein_key_substitute flash_page
.endm

.macro _klein_previous_key
    _step   schedule
    _klein_key_substitute flash_page
    _klein_key_count
    _klein_key_sum
    _klein_turn -1
.endm

// Load the subkey from the address in the register pair `from`. Clobbers Z.
.macro _klein_load_key from
    _step   io
    movw    ZL, \from
    _each KEY_BYTES, ld K(n), Z+
.endm

// The context for decryption is the last subkey. Changes the variant's registers.
.macro _klein_decrypt_init name
    _klein_variant KEY_BYTES, 26 - KEY_BYTES
    _klein_start 0
    _function \name
    _save   KEY, KEY_END
    _tables_open klein_sbox, flash_page
    _step   io
    movw    XL, 24
    _klein_load_key 22
    _step   schedule
    _page   ZH, klein_sbox, flash_page
    .rept ROUNDS
        _klein_next_key
    .endr
    _step   io
    _each KEY_BYTES, st X+, K(n)
    _tables_close flash_page
    _restore KEY, KEY_END
    ret
    _end    \name
.endm

// Every column of MixNibbles starts by turning its bytes x0 x1 x2 x3 into p e q f:
//
//   p = x0^x1    e = x1^q    q = x2^x3    f = x3^p
//
// Then, with v = 2(e^f):    y0 = e^2p    y1 = y0^p^v    y2 = f^2q    y3 = y2^q^v
//
// Each doubling is one XOR away from a result, so it can go straight on into an S-box index.
// This names the four registers p, e, q and f for the code that follows.
.macro _klein_column_start x0, x1, x2, x3
    .set p, \x0
    .set e, \x1
    .set q, \x2
    .set f, \x3
    _step   mix
    eor     p, e
    eor     q, f
    eor     e, q
    eor     f, p
.endm

// The inverse column is _unmix_column of avrcipher_asm_mix.h, cut open where a profile puts key bytes
// and S-box look-ups of its own. The sum s of the four bytes is the same on both sides. With
//
//   f = x0^x2^x3    t = x0^x2^2s    g = x0^2t    h = g^x1    m = t^h
//
// the results are:    y1 = f^2m    y0 = y1^h    y2 = f^3m    y3 = g^3m
//
// This names the registers x0, h, g and f, and computes f.
.macro _klein_inverse_start x0, x1, x2, x3
    .set x0, \x0
    .set h, \x1
    .set g, \x2
    .set f, \x3
    _step   mix
    eor     g, x0
    eor     f, g
.endm

// Given f in the low byte of a pointer to the doubling table, compute g and h, and leave m in that
// byte. Frees x0.
.macro _klein_inverse_solve place, pointer
    _step   mix
    eor     low_of_\pointer, h          // s
    _load   \place, low_of_\pointer, \pointer
    eor     low_of_\pointer, g          // t
    _load   \place, g, \pointer
    eor     g, x0
    eor     h, g
    eor     low_of_\pointer, h
.endm

#endif
