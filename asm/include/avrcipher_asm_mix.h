// SPDX-License-Identifier: MIT
// The MixColumns column, (2 3 1 1) circulant, and its inverse, in any field that has a doubling table.
//
// Both macros expect the page of the doubling table in the high byte of `pointer`, and clobber its
// low byte and `temp`. They work in place but leave each pair swapped, for the caller to rename:
//
//   the registers a0 a1 a2 a3 end up holding b1 b0 b3 b2.
#ifdef __ASSEMBLER__

// With p = a0^a1, q = a2^a3 and v = 2(a0^a2):
//   b0 = a1^q^2p    b1 = b0^p^v    b2 = a3^p^2q    b3 = b2^q^v
.macro _mix_column place, a0, a1, a2, a3, temp, pointer=Z
    _mix_double_sum \place, \temp, \a0, \a2, \pointer
    _mix_finish \place, \a0, \a1, \a2, \a3, \temp, \pointer
.endm

// The inverse is the same column after adding 4(a0^a2) to a0 and a2, and 4(a1^a3) to a1 and a3.
// That step leaves a0^a2 as it was, so v is computed once.
.macro _unmix_column place, a0, a1, a2, a3, temp, pointer=Z
    _mix_double_sum \place, low_of_\pointer, \a1, \a3, \pointer
    _mix_add_double \place, low_of_\pointer, \a1, \a3, \pointer
    _mix_double_sum \place, \temp, \a0, \a2, \pointer
    _mix_add_double \place, \temp, \a0, \a2, \pointer
    _mix_finish \place, \a0, \a1, \a2, \a3, \temp, \pointer
.endm

// dst = 2(a ^ b)
.macro _mix_double_sum place, dst, a, b, pointer
    mov     low_of_\pointer, \a
    eor     low_of_\pointer, \b
    _load   \place, \dst, \pointer
.endm

// Add 2x to both a and b.
.macro _mix_add_double place, x, a, b, pointer
    _lookup \place, low_of_\pointer, \x, \pointer
    eor     \a, low_of_\pointer
    eor     \b, low_of_\pointer
.endm

// The column, given v.
.macro _mix_finish place, a0, a1, a2, a3, v, pointer
    eor     \a0, \a1                    // p
    eor     \a2, \a3                    // q
    _lookup \place, low_of_\pointer, \a0, \pointer
    eor     \a1, low_of_\pointer
    eor     \a1, \a2                    // b0
    _lookup \place, low_of_\pointer, \a2, \pointer
    eor     \a3, low_of_\pointer
    eor     \a3, \a0                    // b2
    eor     \a0, \a1
    eor     \a0, \v                     // b1
    eor     \a2, \a3
    eor     \a2, \v                     // b3
.endm

#endif
