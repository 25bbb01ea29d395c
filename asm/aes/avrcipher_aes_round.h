// SPDX-License-Identifier: MIT
// The AES round, for every key size, both directions and both places of the tables.
//
// A round here is AddRoundKey, SubBytes, ShiftRows, MixColumns. The key comes first because loading it
// into the table pointer also does the work of copying the state byte there. The last round adds a
// second key in place of MixColumns.
#ifdef __ASSEMBLER__

// dst = S-box[state byte i ^ its key]. `fetch` is _aes_key or _aes_next_key.
.macro _aes_substitute dst, i, fetch=_aes_key
    .if aes_in_flight && ((\i) == 0)    // See avrcipher_aes_relay_round.h
        \fetch  \dst, 0
        eor     ZL, \dst
    .else
        \fetch  SBOX_INDEX, \i
        .if aes_in_flight && ((\i) == 15)
            eor     ZL, TEMP
        .else
            eor     SBOX_INDEX, AES_STATE(\i)
        .endif
    .endif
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

// Set aes_home to the register for the S-box output of byte i: its own, or RELAY if it is `relayed`.
.macro _aes_home i, relayed
    .set aes_home, AES_STATE(\i)
    .if (\i) == (\relayed)
        .set aes_home, RELAY
    .endif
.endm

// The two halves of the round, in place. They clobber TEMP and the table pointers' low bytes.
.macro _aes_substitute_all relayed=16
    _aes_sbox_page
    .set aes_i, 15 * aes_decrypting
    .rept 16
        _aes_home aes_i, \relayed
        _aes_substitute aes_home, aes_i, _aes_next_key
        .set aes_i, aes_i + aes_way
    .endr
    .set aes_in_flight, 0
.endm

.macro _aes_mix_all
    _aes_shift_rows
    _aes_doubling_page
    _each 4, _aes_mix_from (4 * n), TEMP, AES_STATE(4 * n)
    _aes_swap_pairs
    .set aes_key, aes_key + 16 * aes_way
.endm

.macro _aes_plain_round
    _aes_substitute_all
    _aes_mix_all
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
    _aes_key AES_SLOT(\slot), (16 * aes_way + (\slot))
    eor     AES_SLOT(\slot), \holder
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
    .set aes_holder, TEMP + (RELAY - TEMP) * aes_relay
    .set aes_first, 0
    .rept 16
        .ifeq (aes_filled >> aes_first) & 1
            _aes_substitute_cycle aes_first, aes_holder, _aes_whiten
            _aes_whiten_held aes_first, aes_holder
        .endif
        .set aes_first, aes_first + 1
    .endr
    .set aes_rows, AES_IN_ORDER
    .set aes_in_flight, 0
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
