// SPDX-License-Identifier: MIT
// KLEIN-3S (Ghorashi, Zia and Jiang): KLEIN-64 with three keyed S-box layers in place of MixNibbles.
// It is broken: no nibble ever affects another. Unrolled, with every box squared and in flash.
#include "avrcipher_klein_fast.h"
#ifdef AVRCIPHER_ASM

// Table I of "Optimisation of Lightweight Klein Encryption Algorithm With 3 S-box".
.set KLEIN3S_BOX1, 0xbf8c9e7624d03a51
.set KLEIN3S_BOX2, 0x83f16b4e0cd59a72
.set KLEIN3S_BOX3, 0x9b472ce3f0d15a68

// For _gf_bytes: the squared form of the 4-bit box in the symbol `box`.
.macro _klein3s_squared result, x
    .set \result, KLEIN_SQUARED(box, \x)
.endm

// avrcipher_klein3s_{box,inverse_box}<layer>_flash_page
.macro _klein3s_tables layer
    .set box, KLEIN3S_BOX\layer
    _table  klein3s_box\layer, flash_page, _gf_bytes AVRCIPHER_RIJNDAEL_FIELD, _klein3s_squared
    .set box, 0
    _each 16, .set box, box | (n << (60 - 4 * KLEIN_DIGIT(KLEIN3S_BOX\layer, 16, n)))
    _table  klein3s_inverse_box\layer, flash_page, _gf_bytes AVRCIPHER_RIJNDAEL_FIELD, _klein3s_squared
.endm

#define KLEIN3S_STATE(i) (18 + (((i) + 2 * turn) & 7))

// `rotated` is 2 between RotateNibbles and the end of the round, and otherwise 0.
.macro _klein3s_add_key step, rotated
    _step   \step
    _each 8, eor KLEIN3S_STATE(n + \rotated), K(n)
.endm

// The whole state through the table whose page is in ZH. Clobbers ZL.
.macro _klein3s_substitute step
    _step   \step
    _each 8, _lookup flash_page, KLEIN3S_STATE(n), KLEIN3S_STATE(n)
.endm

// The three layers are booked as `mix`, the step that they replace.
.macro _klein3s stem
    _klein_sbox_table flash_page
    .irp layer, 1, 2, 3
        _klein3s_tables \layer
    .endr

    _klein_fast_enter \stem\()_encrypt, 8, 0
    movw    XL, 20
    _each 8, ld KLEIN3S_STATE(n), X+
    _step   sub
    _page   ZH, klein_sbox, flash_page
    .rept ROUNDS
        _klein3s_add_key add_key, 0
        _klein3s_substitute sub
        .irp layer, 1, 2, 3
            _klein3s_add_key mix, 2
            _page   ZH, klein3s_box\layer, flash_page
            _klein3s_substitute mix
        .endr
        _step   sub
        _page   ZH, klein_sbox, flash_page
        _klein_next_key
    .endr
    _klein3s_add_key add_key, 0
    _step   io
    _each 8, st Y+, KLEIN3S_STATE(n)
    _klein_fast_leave \stem\()_encrypt
    _klein_encrypt_init \stem\()_encrypt_init

    _klein_fast_enter \stem\()_decrypt, 8, ROUNDS
    movw    XL, 20
    _each 8, ld KLEIN3S_STATE(n), X+
    _step   sub
    _page   ZH, klein_sbox, flash_page
    _klein3s_add_key add_key, 0
    .rept ROUNDS
        _klein_previous_key
        .irp layer, 3, 2, 1
            _step   mix
            _page   ZH, klein3s_inverse_box\layer, flash_page
            _klein3s_substitute mix
            _klein3s_add_key mix, 2
        .endr
        _step   sub
        _page   ZH, klein_sbox, flash_page
        _klein3s_substitute sub
        _klein3s_add_key add_key, 0
    .endr
    _step   io
    _each 8, st Y+, KLEIN3S_STATE(n)
    _klein_fast_leave \stem\()_decrypt
    _klein_decrypt_init \stem\()_decrypt_init
.endm

#endif
