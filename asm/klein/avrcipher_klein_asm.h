// SPDX-License-Identifier: MIT
// KLEIN with the key schedule run on the fly. State and key stay in registers, and every rotation
// is a renaming.
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#else
#include "../include/avrcipher_asm.h"
#endif
#endif

#ifdef AVRCIPHER_ASM

// Gong, Nikova and Law, "KLEIN: a new family of lightweight block ciphers", one entry a hex digit.
#define KLEIN_SBOX4(x) ((0x5de8623c0bf19a47 >> (4 * (x))) & 15)

.macro _klein_sbox result, x
    .set \result, (KLEIN_SBOX4((\x) >> 4) << 4) | KLEIN_SBOX4((\x) & 15)
.endm

.set TEMP,  0
.set KEY,   10                          // r10-r17: two halves that swap and rotate
.set STATE, 18                          // r18-r25

// The register that holds byte i after `round` rounds. A round turns the state by two bytes, and
// the column swaps each pair.
#define S(i) (STATE + ((((i) + 2 * round) & 7) ^ (round & 1)))
#define K(i) (KEY + 4 * (((i) / 4 + round) & 1) + (((i) + round) & 3))

// The steps of the key schedule, under the names of the key that they produce. Each undoes itself.
.macro _klein_key_sum
    _each 4, eor K(n + 4), K(n)
.endm

// Expects the S-box page in ZH; clobbers ZL.
.macro _klein_key_substitute
    ldi     ZL, round
    eor     K(2), ZL
    _each 2, _lookup flash_page, K(n + 5), K(n + 5)
.endm

.macro _klein_add_key
    _step   add_key
    _each 8, eor S(n), K(n)
.endm

.macro _klein_enter
    _save   KEY, KEY + 7
    _tables_open klein_sbox, flash_page
    _step   io
    movw    XL, 22
    movw    ZL, 24
    _each 8, ld K(n), Z+
    movw    ZL, 20
    _each 8, ld S(n), Z+
.endm

.macro _klein_leave
    _step   io
    _each 8, st X+, S(n)
    _tables_close flash_page
    _restore KEY, KEY + 7
    ret
.endm

.macro _klein_fast stem
    _table klein_sbox, flash_page, _gf_bytes AVRCIPHER_RIJNDAEL_FIELD, _klein_sbox
    _rijndael_times_table 2, flash_page

    _function \stem\()_encrypt_init
    _step   io
    movw    XL, 24
    movw    ZL, 22
    .rept 8
        ld      TEMP, Z+
        st      X+, TEMP
    .endr
    ret
    _end    \stem\()_encrypt_init

    _function \stem\()_encrypt
    .set round, 0
    _klein_enter
    .rept 12
        _klein_add_key
        _step   sub
        _page   ZH, klein_sbox, flash_page
        _each 8, _lookup flash_page, S(n), S(n)
        .set round, round + 1
        _step   schedule
        _klein_key_sum
        _klein_key_substitute
        _step   mix
        _page   ZH, rijndael_times2, flash_page
        _each 2, _mix_column flash_page, S(4 * n + 1), S(4 * n), S(4 * n + 3), S(4 * n + 2), TEMP
    .endr
    _klein_add_key
    _klein_leave
    _end    \stem\()_encrypt

    _function \stem\()_decrypt_init
    .set round, 0
    _save   KEY, KEY + 7
    _tables_open klein_sbox, flash_page
    _step   io
    movw    XL, 22
    _each 8, ld K(n), X+
    _step   schedule
    _page   ZH, klein_sbox, flash_page
    .rept 12
        .set round, round + 1
        _klein_key_sum
        _klein_key_substitute
    .endr
    _step   io
    movw    XL, 24
    _each 8, st X+, K(n)
    _tables_close flash_page
    _restore KEY, KEY + 7
    ret
    _end    \stem\()_decrypt_init

    _function \stem\()_decrypt
    .set round, 12
    _klein_enter
    _klein_add_key
    .rept 12
        _step   mix
        _page   ZH, rijndael_times2, flash_page
        _each 2, _unmix_column flash_page, S(4 * n), S(4 * n + 1), S(4 * n + 2), S(4 * n + 3), TEMP
        _step   schedule
        _page   ZH, klein_sbox, flash_page
        _klein_key_substitute
        _klein_key_sum
        .set round, round - 1
        _step   sub
        _each 8, _lookup flash_page, S(n), S(n)
        _klein_add_key
    .endr
    _klein_leave
    _end    \stem\()_decrypt
.endm

#endif
