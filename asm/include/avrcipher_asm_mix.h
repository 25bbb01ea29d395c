// SPDX-License-Identifier: MIT
// The MixColumns column, (2 3 1 1) circulant, and its inverse, in any field that has a doubling table.
//
// Both macros expect the page of the doubling table in the high byte of `pointer`, and may clobber its
// low byte and `temp`. They work in place but leave each pair swapped, for the caller to rename:
//
//   the registers a0 a1 a2 a3 end up holding b1 b0 b3 b2.
//
// If the first input is not in a0, give its register as `from`.
//
// Each takes three look-ups and 13 other instructions. Most indexes are made from the one before,
// in the pointer itself, which saves the copies. harness/search holds the search that found them.
#ifdef __ASSEMBLER__

.macro _mix_source a0, from
    .ifb \from
        .set mix_a0, \a0
    .else
        .set mix_a0, \from
    .endif
.endm

// With p = a0^a1, v = 2(a0^a2), w = 2p^a0^a2^a3 and u = 2(a0^a3)^p:
//   b0 = w^p    b1 = w^v    b2 = u^a3^v    b3 = u^a2
.macro _mix_column place, a0, a1, a2, a3, temp, pointer=Z, from
    _mix_source \a0, \from
    eor     \a1, mix_a0                 // p
    _lookup \place, \temp, \a1, \pointer
    mov     low_of_\pointer, mix_a0
    eor     low_of_\pointer, \a2
    _load   \place, \a0, \pointer       // v
    eor     low_of_\pointer, \a3
    eor     \temp, low_of_\pointer      // w
    eor     low_of_\pointer, \a2
    _load   \place, low_of_\pointer, \pointer
    eor     low_of_\pointer, \a1        // u
    eor     \a2, low_of_\pointer        // b3
    eor     \a3, low_of_\pointer
    eor     \a3, \a0                    // b2
    eor     \a0, \temp                  // b1
    eor     \a1, \temp                  // b0
.endm

// The inverse solves the forward equations one after another, so it too needs only three doublings.
// The sum s of the four bytes is the same on both sides. With f = a0^a2^a3:
//   t = b0^b2 = a0^a2^2s    g = a0^2t    h = b0^b1 = g^a1    m = b1^b2 = t^h
//   b1 = f^2m    b2 = f^3m    b3 = g^3m    b0 = h^b1
// It leaves `temp` alone.
.macro _unmix_column place, a0, a1, a2, a3, temp, pointer=Z, from
    _mix_source \a0, \from
    eor     \a2, mix_a0
    eor     \a3, \a2                    // f
    mov     low_of_\pointer, \a1
    eor     low_of_\pointer, \a3        // s
    _load   \place, low_of_\pointer, \pointer
    eor     low_of_\pointer, \a2        // t
    _load   \place, \a2, \pointer
    eor     \a2, mix_a0                 // g
    eor     \a1, \a2                    // h
    eor     low_of_\pointer, \a1        // m
    _load   \place, \a0, \pointer
    eor     low_of_\pointer, \a0        // 3m
    eor     \a0, \a3                    // b1
    eor     \a1, \a0                    // b0
    eor     \a2, low_of_\pointer        // b3
    eor     \a3, low_of_\pointer        // b2
.endm

#endif
