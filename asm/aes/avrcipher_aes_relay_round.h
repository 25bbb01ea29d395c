// SPDX-License-Identifier: MIT
// The round of fast encryption, in which each change of page also hands a byte from one table to the other.
//
// Its column needs one copy into the pointer, and ends with b1 there. With s the sum of all four bytes,
// x = a0^a2^2s and y = a1^2(a1^a2):
//
//   b0 = 2(a0^a1)^s^a0    b1 = s^y    b2 = b0^x    b3 = y^x
//
// The column mixed first finds a0 beside the doubling table's page, and sets all of Z with one movw. The
// column mixed last leaves b1 in ZL, as the next S-box index. That must be state byte 0, whose key comes
// first, so the columns run from 3 down to 0, and a0 .. a3 are rows 3, 0, 1, 2.
//
// After the round the state is in flight: byte 0 is in ZL and byte 15 in TEMP, in place of their slots.
#ifdef __ASSEMBLER__

// The byte that ShiftRows makes the first column's a0. Its S-box output goes to RELAY.
#define AES_RELAYED AES_SHIFTED(15)

// Expects a0 in ZL too. Leaves b1 in ZL, b2 in a2 and b3 in a1. Frees a0 and a3; clobbers `temp`.
.macro _aes_relay_column a0, a1, a2, a3, b0, temp
    eor     ZL, \a1
    _lpm    \b0
    eor     \a2, \a0
    eor     ZL, \a2                     // a1^a2
    _lpm    \temp
    eor     \a1, \temp                  // y
    eor     ZL, \a3
    eor     \b0, ZL
    eor     ZL, \a0                     // s
    _lpm    \a3
    eor     \a2, \a3                    // x
    eor     ZL, \a1
    eor     \a1, \a2
    eor     \a2, \b0
.endm

// Each column's b0 takes the register of the a0 before it.
.macro _aes_relay_mix
    _aes_shift_rows
    _step   mix
    movw    ZL, RELAY
    _aes_relay_column RELAY, AES_STATE(12), AES_STATE(13), AES_STATE(14), TEMP, AES_STATE(15)
    .irp top, 8, 4, 0
        mov     AES_STATE(\top + 6), ZL
        mov     ZL, AES_STATE(\top + 3)
        _aes_relay_column AES_STATE(\top + 3), AES_STATE(\top), AES_STATE(\top + 1), AES_STATE(\top + 2), \
                          AES_STATE(\top + 7), RELAY
    .endr
    .set aes_rows, AES_SLOT_OF(2) | (AES_SLOT_OF(1) << 4) | (AES_SLOT_OF(0) << 8) | (AES_SLOT_OF(7) << 12)
    .set aes_in_flight, 1
    .set aes_key, aes_key + 16
.endm

.macro _aes_relay_round
    _aes_substitute_all AES_RELAYED
    _aes_relay_mix
.endm

#endif
