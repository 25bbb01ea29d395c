// SPDX-License-Identifier: MIT
// The round of turbo encryption, which fuses SubBytes and MixColumns column by column.
//
// With a pointer on each table, a look-up in one can land in the index of the other, and a column needs
// no copy at all. With p = a1^a2, u = 2(a1^a3) and w = 2p^a0^a1^a3:
//
//   b1 = w^p    b2 = w^u    b3 = 2(a0^a3)^a0^p    b0 = u^a0^a3^b3
//
// The one value that must be kept, p, is copied onto k0, the next round's key byte for row 0. So b0
// comes out keyed, in the S-box pointer, and is substituted at once: row 0 runs one S-box ahead. b1 and
// b3 carry k0 as well, and the key schedule cancels that by storing k1^k0 and k3^k0.
#ifdef __ASSEMBLER__

// Start row 0 on its lead.
.macro _aes_lead_row
    _each 4, _aes_substitute AES_STATE(4 * n), (4 * n)
.endm

// SBOX_INDEX = the byte in `register` ^ the key of the byte that ShiftRows brought to position i.
.macro _aes_fused_index register, i
    _aes_key XL, AES_SHIFTED(\i)
    eor     XL, \register
.endm

// `top` is the position of a0, and `lead_key` the index of k0.
.macro _aes_fused_column a0, a1, a2, a3, top, lead_key
    _aes_fused_index \a1, ((\top) + 1)
    _aes_sbox TEMP                      // a1
    _aes_fused_index \a2, ((\top) + 2)
    _aes_sbox ZL                        // a2
    _step   mix
    eor     ZL, TEMP                    // p
    ld      \a2, Z
    _aes_key \a1, \lead_key
    eor     \a1, ZL                     // p^k0
    _aes_fused_index \a3, ((\top) + 3)
    _aes_sbox ZL                        // a3
    _step   mix
    eor     ZL, TEMP
    ld      XL, Z                       // u
    eor     ZL, \a0
    eor     \a2, ZL                     // w
    eor     ZL, TEMP                    // a0^a3
    ld      \a3, Z
    eor     \a0, \a1
    eor     \a3, \a0                    // b3^k0
    eor     \a1, \a2                    // b1^k0
    eor     \a2, XL                     // b2
    eor     XL, ZL
    eor     XL, \a3                     // b0^k0
    _aes_sbox \a0
.endm

// The four k0 follow this round's key, `spacing` bytes apart.
.macro _aes_fused_round spacing=4
    _aes_shift_rows
    .irp top, 0, 4, 8, 12
        _aes_fused_column AES_STATE(\top), AES_STATE(\top + 1), AES_STATE(\top + 2), AES_STATE(\top + 3), \
                          \top, (16 + \top / 4 * \spacing)
    .endr
    .set aes_key, aes_key + 16
.endm

#endif
