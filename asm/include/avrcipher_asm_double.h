// SPDX-License-Identifier: MIT
// Doubling in GF(2^8) at run time, with no table and no branch. `mask` is r16 or above.
#ifdef __ASSEMBLER__

// x = 2x. Clobbers `mask`.
.macro _double x, mask, polynomial=AVRCIPHER_RIJNDAEL_FIELD
    _double_parts \x, \mask, \polynomial
    eor     \x, \mask
.endm

// mask = 2x. Clobbers x.
.macro _double_into mask, x, polynomial=AVRCIPHER_RIJNDAEL_FIELD
    _double_parts \x, \mask, \polynomial
    eor     \mask, \x
.endm

// Shift x, and leave in `mask` what its top bit reduces to.
.macro _double_parts x, mask, polynomial
    lsl     \x
    sbc     \mask, \mask
    andi    \mask, (\polynomial) & 0xff
.endm

#endif
