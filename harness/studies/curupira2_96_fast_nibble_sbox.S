// SPDX-License-Identifier: MIT
//: cipher        = "curupira2_96"
//: profile       = "fast_nibble_sbox"
//: summary       = "As fast, with six look-ups in 16-byte tables for each one in the S-box."
//: context_bytes = 12
//: encrypt_only  = true
//
// The tables keep a page to themselves, so that no address is computed: this measures cycles, not flash.
// The working registers cost one of the two caches of substituted key bytes.
#define curupira_sbox curupira_boxes    // Other bytes, so another name
#include "../../asm/curupira/avrcipher_curupira2_ring.h"
#ifdef AVRCIPHER_ASM

// Where the nibble for the high or the low half of a byte lies once the halves trade their inner bit pairs.
#define CROSSED_LOW(x) ((((x) & 12) << 2) | ((x) & 3))
#define CROSSED_HIGH(x) (CROSSED_LOW(x) << 2)

// For each layer, the box of the low nibble and then that of the high one. An entry has its bits where
// the next layer wants them, so the trade takes no instruction.
.macro _nibble_boxes
    _each 16, .byte CROSSED_LOW(CURUPIRA_Q(n))
    _each 16, .byte CROSSED_HIGH(CURUPIRA_P(n))
    _each 16, .byte CROSSED_LOW(CURUPIRA_P(n))
    _each 16, .byte CROSSED_HIGH(CURUPIRA_Q(n))
    _each 16, .byte CURUPIRA_Q(n)
    _each 16, .byte CURUPIRA_P(n) << 4
.endm

// dst = the entry of table number `box` under the low nibble of ZL
.macro _nibble_lookup dst, box
    andi    ZL, 15
    .if \box
        ori     ZL, 16 * (\box)
    .endif
    _lpm    \dst
.endm

// One layer on the byte in both `work` and ZL. Leaves the result in `work`; clobbers SPARE and ZL.
.macro _nibble_layer work, layer
    _nibble_lookup SPARE, (2 * \layer)
    mov     ZL, \work
    swap    ZL
    _nibble_lookup \work, (2 * \layer + 1)
    or      \work, SPARE
.endm

.purgem _fast_substitute
.macro _fast_substitute dst, keep=0
    .set work, \dst
    .if work == ZL
        .set work, SPARE + 1
    .elseif \keep
        mov     SPARE + 1, ZL
    .endif
    mov     work, ZL
    _nibble_layer work, 0
    .irp layer, 1, 2
        mov     ZL, work
        _nibble_layer work, \layer
    .endr
    .if (work != (\dst)) || (\keep)
        mov     ZL, SPARE + 1
    .endif
.endm

_table curupira_boxes, flash_page, _nibble_boxes
_curupira_fast_encrypt AVRCIPHER_STEM, 12, 10, 3

#endif
