// SPDX-License-Identifier: MIT
//: cipher = "bksq96"
//: profile = "fast_no_renaming"
//: summary = "`fast`, with real moves for Shift, so the state is in the same registers in every round."
//: encrypt_only = true
//: context_bytes = 12
#include "../../asm/bksq/avrcipher_bksq_fast.h"
#ifdef AVRCIPHER_ASM

// Row 1 turns by one register. Row 2 turns by two, which exchanges two pairs.
.purgem _bksq_shift
.macro _bksq_shift by
    _step   permute
    mov     ZL, S(3, 1)
    mov     S(3, 1), S(2, 1)
    mov     S(2, 1), S(1, 1)
    mov     S(1, 1), S(0, 1)
    mov     S(0, 1), ZL
    movw    COPIES, S(0, 2)
    movw    S(0, 2), S(2, 2)
    movw    S(2, 2), COPIES
.endm

_bksq_fast_encrypt AVRCIPHER_STEM, 12

#endif
