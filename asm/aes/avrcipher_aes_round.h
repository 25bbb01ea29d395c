// SPDX-License-Identifier: MIT
// The AES round, for every key size, both directions and both places of the tables.
//
// A round here is AddRoundKey, SubBytes, ShiftRows, MixColumns. The key comes first because loading it
// into the table pointer also does the work of copying the state byte there. The last round adds a
// second key in place of MixColumns.
#ifdef __ASSEMBLER__

// dst = S-box[state byte i ^ its key]. `fetch` is _aes_key or _aes_next_key.
.macro _aes_substitute dst, i, fetch=_aes_key
    \fetch  SBOX_INDEX, \i
    eor     SBOX_INDEX, AES_STATE(\i)
    _aes_sbox \dst
.endm

// Mix four registers, leaving each pair swapped. a0 arrives in `from`. Clobbers `temp` and ZL.
.macro _aes_mix_column a0, a1, a2, a3, temp, from
    .if aes_decrypting
        _aes_placed _unmix_column, \a0, \a1, \a2, \a3, \temp, Z, \from
    .else
        _aes_placed _mix_column, \a0, \a1, \a2, \a3, \temp, Z, \from
    .endif
.endm

// Mix the column of state byte `top`. The matrix is circulant, so `top` may be in row 0 or row 2.
.macro _aes_mix_from top, temp, from
    _aes_mix_column AES_STATE(\top), AES_STATE((\top) ^ 1), AES_STATE((\top) ^ 2), AES_STATE((\top) ^ 3), \
                    \temp, \from
.endm

// The round, in place. Clobbers TEMP and the table pointers' low bytes.
.macro _aes_plain_round
    _aes_sbox_page
    .set aes_i, 15 * aes_decrypting
    .rept 16
        _aes_substitute AES_STATE(aes_i), aes_i, _aes_next_key
        .set aes_i, aes_i + aes_way
    .endr
    _aes_shift_rows
    _aes_doubling_page
    _each 4, _aes_mix_from (4 * n), TEMP, AES_STATE(4 * n)
    _aes_swap_pairs
    .set aes_key, aes_key + 16 * aes_way
.endm

// ---- The fused round ----
//
// With a pointer on each table, a look-up in one can land in the index of the other, and a column needs
// no copy at all. With p = a1^a2, u = 2(a1^a3) and w = 2p^a0^a1^a3:
//
//   b1 = w^p    b2 = w^u    b3 = 2(a0^a3)^a0^p    b0 = u^a0^a3^b3
//
// The one value that must be kept, p, is copied onto k0, the next round's key byte for row 0. So b0
// comes out keyed, in the S-box pointer, and is substituted at once: row 0 runs one S-box ahead. b1 and
// b3 carry k0 as well, and the key schedule cancels that by storing k1^k0 and k3^k0.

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

// ---- Rounds that end with the state in order ----
//
// A look-up can write to any register, so one pass undoes all renaming for free, if each result goes to
// the slot that the one before has vacated. Only the first of each cycle must wait somewhere else.

// Substitute and shift the cycle of bytes that ends at slot `first`, whose own byte is left in `holder`.
// `then` is called with each other slot as it is filled. Marks the slots in aes_filled.
.macro _aes_substitute_cycle first, holder, then=_aes_nothing
    _aes_substitute \holder, AES_SHIFTED(\first)
    .set aes_slot, \first
    .rept 16
        .set aes_filled, aes_filled | (1 << aes_slot)
        .if AES_SLOT_OF(AES_SHIFTED(aes_slot)) != (\first)
            .set aes_slot, AES_SLOT_OF(AES_SHIFTED(aes_slot))
            _aes_substitute AES_SLOT(aes_slot), AES_SHIFTED(aes_slot)
            \then   aes_slot
        .endif
    .endr
.endm

.macro _aes_nothing slot
.endm

// Add the last round key to a byte that is in its slot, or still in `holder`. Clobbers ZL.
.macro _aes_whiten slot
    _aes_key ZL, (16 * aes_way + (\slot))
    eor     AES_SLOT(\slot), ZL
.endm

.macro _aes_whiten_held slot, holder
    .if aes_baked && (AES_SLOT(\slot) < 16)
        mov     AES_SLOT(\slot), \holder
        _aes_whiten \slot
    .else
        _aes_key AES_SLOT(\slot), (16 * aes_way + (\slot))
        eor     AES_SLOT(\slot), \holder
    .endif
.endm

.macro _aes_last_round
    .if aes_decrypting
        _aes_seek 0
    .elseif aes_key + 31 - aes_y > 63
        _aes_seek aes_key
    .endif
    _aes_sbox_page
    .set aes_filled, 0
    .if aes_fused                       // Row 0 never moves, and is already substituted
        _each 4, _aes_whiten (4 * n)
        .set aes_filled, 0x1111
    .endif
    .set aes_first, 0
    .rept 16
        .ifeq (aes_filled >> aes_first) & 1
            _aes_substitute_cycle aes_first, TEMP, _aes_whiten
            _aes_whiten_held aes_first, TEMP
        .endif
        .set aes_first, aes_first + 1
    .endr
    .set aes_rows, AES_IN_ORDER
.endm

// The two halves of a round that can run in a loop: together they lead from swapped pairs to swapped
// pairs. There are two cycles, and the two bytes that wait in TEMP and XH are mixed straight from there.
.macro _aes_looped_substitute
    .set aes_rows, AES_PAIRS_SWAPPED
    .set aes_filled, 0
    _aes_sbox_page
    _aes_substitute_cycle 0, TEMP
    _aes_substitute_cycle 6, XH
    .set aes_key, aes_key + 16 * aes_way
    _aes_seek aes_key
.endm

.macro _aes_looped_mix
    .set aes_rows, AES_IN_ORDER
    _aes_doubling_page
    _aes_mix_from 0, AES_SLOT(6), TEMP
    _aes_mix_from 6, TEMP, XH
    _each 2, _aes_mix_from (8 + 4 * n), TEMP, AES_STATE(8 + 4 * n)
    _aes_swap_pairs
.endm

#endif
