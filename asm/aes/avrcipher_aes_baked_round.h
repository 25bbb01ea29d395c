// SPDX-License-Identifier: MIT
// The round for a key that is built in.
//
// A key that the assembler can transform at leisure may enter anywhere, so two of a column's four key
// bytes do the work of copies into the doubling index. With p = a0^a1, q = a2^a3 and v = 2(a0^a2):
//
//   b0 = a1^q^2p    b1 = b0^(p^v)    b2 = a3^p^2q    b3 = b2^(q^v)
//
// b1 and b3 are then made in the S-box index, from b0 and b2, and need no copy either. If m0 .. m3 is
// the column's round key and s its sum, the four bytes that add up to it are (m2^m3)/2 in v's index, s in
// p, m0^2s in b0 and m2^s in b2. The round runs from S-box outputs to S-box outputs.
#ifdef __ASSEMBLER__

.macro _aes_baked_column_key top
    .irp row, 0, 1, 2, 3
        _aes_baked_byte .Laes_m\row, (aes_key + (\top) + \row)
    .endr
    .set .Laes_sum, .Laes_m0 ^ .Laes_m1 ^ .Laes_m2 ^ .Laes_m3
    _gf_multiply .Laes_half, (.Laes_m2 ^ .Laes_m3), (AVRCIPHER_RIJNDAEL_FIELD >> 1)
    _gf_multiply .Laes_twice, .Laes_sum, 2
.endm

// ZL = key ^ register
.macro _aes_baked_index key, register
    _step   add_key
    ldi     ZL, \key
    eor     ZL, \register
.endm

// Leaves b0 in a1, b2 in a3, q^v in a2 and p^v in `spare`. Frees a0.
.macro _aes_baked_mix a0, a1, a2, a3, spare, top
    _aes_baked_column_key \top
    _aes_baked_index .Laes_half, \a0
    _step   mix
    eor     ZL, \a2
    _lpm    \spare                      // v
    eor     \a2, \a3                    // q
    _lookup flash_page, ZL, \a2
    eor     \a3, ZL
    _aes_baked_index .Laes_sum, \a0
    _step   mix
    eor     ZL, \a1                     // p
    eor     \a3, ZL                     // b2
    _lpm    \a0
    eor     \a1, \a0
    eor     \a1, \a2                    // b0
    eor     \a2, \spare
    eor     \spare, ZL
.endm

// Substitute b, then b ^ difference into `second`.
.macro _aes_baked_pair key, b, difference, second
    _aes_baked_index \key, \b
    _aes_sbox \b
    _step   mix
    eor     ZL, \difference
    _aes_sbox \second
.endm

.macro _aes_baked_substitute a0, a1, a2, a3, spare, top
    _aes_baked_column_key \top
    _aes_baked_pair (.Laes_m0 ^ .Laes_twice), \a1, \spare, \a0
    _aes_baked_pair (.Laes_m2 ^ .Laes_sum), \a3, \a2, \a2
.endm

// Each column borrows the register that the one before has freed, and gives it back in reverse order.
.macro _aes_baked_column half, top
    .set aes_spare, TEMP
    .if \top
        .set aes_spare, AES_STATE((\top) - 4)
    .endif
    \half   AES_STATE(\top), AES_STATE((\top) + 1), AES_STATE((\top) + 2), AES_STATE((\top) + 3), \
            aes_spare, \top
.endm

.macro _aes_baked_round
    .set aes_key, aes_key + 16
    _aes_shift_rows
    _aes_doubling_page
    _each 4, _aes_baked_column _aes_baked_mix, (4 * n)
    _aes_sbox_page
    _each 4, _aes_baked_column _aes_baked_substitute, (12 - 4 * n)
    _aes_swap_pairs
.endm

#endif
