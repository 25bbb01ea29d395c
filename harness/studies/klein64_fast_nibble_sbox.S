// SPDX-License-Identifier: MIT
//: cipher = "klein64"
//: profile = "fast_nibble_sbox"
//: summary = "`fast`, with two look-ups in the 16-byte S-box for each one in the squared table."
//: encrypt_only = true
//: context_bytes = 8
//
// The table keeps a page to itself, so that no address is computed: this measures cycles, not flash.
#define klein_sbox klein_nibbles        // Other bytes, so another name
#include "../../asm/klein/avrcipher_klein_fast.h"
#ifdef AVRCIPHER_ASM

.set LOW_NIBBLE, 8

.purgem _klein_fast_substitute
.macro _klein_fast_substitute dst
    mov     \dst, ZL
    andi    ZL, 15
    _lpm    LOW_NIBBLE
    mov     ZL, \dst
    swap    ZL
    andi    ZL, 15
    _lpm    \dst
    swap    \dst
    or      \dst, LOW_NIBBLE
.endm

.macro _nibble_encryption stem
    _table  klein_nibbles, flash_page, .byte KLEIN_SBOX
    _klein_fast_enter \stem\()_encrypt, 8, 0
    movw    XL, 20
    _save   LOW_NIBBLE, LOW_NIBBLE
    _klein_fast_rounds
    _restore LOW_NIBBLE, LOW_NIBBLE
    _klein_fast_leave \stem\()_encrypt
    _copy_function \stem\()_encrypt_init, KEY_BYTES
.endm

_nibble_encryption AVRCIPHER_STEM

#endif
