// SPDX-License-Identifier: MIT
// The one round that every `small` CURUPIRA kernel and mode calls, in either direction.
#ifndef AVRCIPHER_CURUPIRA_SMALL_ROUND_H
#define AVRCIPHER_CURUPIRA_SMALL_ROUND_H
#include "avrcipher_curupira_asm.h"
#ifdef AVRCIPHER_ASM

.set A, 18
.set B, 19
.set C, 20
.set TEMP, 21
.set STEPS, 22                          // The two bits below; the round counts columns in bits 6 and 7
.set SBOX, 24                           // r25:r24

.set MIX_BIT, 0
.set SUB_BIT, 1

// Load a register pair with the address of the S-box.
.macro _small_sbox_address pair
    ldi     \pair, lo8(avrcipher_curupira_sbox_flash_packed)
    ldi     (\pair) + 1, hi8(avrcipher_curupira_sbox_flash_packed)
.endm

// Z += index
.macro _small_index index
    add     ZL, \index
    adc     ZH, 1
.endm

.macro _small_substitute x
    movw    ZL, SBOX
    _small_index \x
    _lpm    \x
.endm

// Trade x for the byte at Y + offset, in the columns whose count has `bit` set.
.macro _small_trade x, offset, bit
    sbrs    STEPS, \bit
    rjmp    .Lkeep\@
    ldd     TEMP, Y + \offset
    std     Y + \offset, \x
    mov     \x, TEMP
.Lkeep\@:
.endm

// avrcipher_curupira_small_round: mix if MIX_BIT is set in STEPS; add the round key; then substitute and
// permute if SUB_BIT is set. With the T flag set, as for decryption, the key comes before the mixing.
//
// Y points just past the state and X at the key register; both, and STEPS, are as before on return.
// Expects _tables_open. Clobbers A, B, C, TEMP, SBOX and Z.
//
// It takes the columns from last to first, so a byte's partner in the permutation is ready, at a
// positive offset, when the second of the two columns is.
.macro _curupira_small_round
    _curupira_table sbox, flash_packed
    _shared_function avrcipher_curupira_small_round
    _step   loop
    _small_sbox_address SBOX
    adiw    XL, 12
.Lcolumn:
    _step   io
    ld      C, -Y
    ld      B, -Y
    ld      A, -Y
    brts    .Ladd_key
.Lmix:
    _step   mix
    sbrs    STEPS, MIX_BIT
    rjmp    .Lmixed
    mov     TEMP, A
    eor     TEMP, B
    eor     TEMP, C
    .irp row, A, B                      // a takes 2t, b takes 4t, and c both
        _double TEMP, ZL, CURUPIRA_FIELD
        eor     \row, TEMP
        eor     C, TEMP
    .endr
.Lmixed:
    brts    .Lsubstitute
.Ladd_key:
    _step   add_key
    .irp row, C, B
        ld      TEMP, -X
        eor     \row, TEMP
    .endr
    ld      TEMP, -X
    _small_substitute TEMP
    eor     A, TEMP
    brts    .Lmix
.Lsubstitute:
    _step   sub
    sbrs    STEPS, SUB_BIT
    rjmp    .Lstore
    .irp row, A, B, C
        _small_substitute \row
    .endr
    _step   permute
    _small_trade B, 4, 6
    _small_trade C, 8, 7
.Lstore:
    _step   io
    st      Y, A
    std     Y + 1, B
    std     Y + 2, C
    _step   loop
    subi    STEPS, 0xc0                 // Adds 0x40, and borrows until the count wraps
    brcs    .Lcolumn
    adiw    YL, 12
    ret
    _end    avrcipher_curupira_small_round
.endm

#endif
#endif
