// SPDX-License-Identifier: MIT
// What the loops over whole blocks share. The modes of operation call them, all as
//
//   void <stem>_<mode>_blocks(const ctx *, uint8_t chain[16], uint8_t *out, const uint8_t *in, size_t blocks)
//
// Each updates `chain`, allows out == in and blocks == 0, and saves registers once. Baked ones ignore ctx.
#ifdef __ASSEMBLER__

.set INPUT,     2                       // Register pairs
.set INPUT_END, 6
.set CONTEXT,   8

// Return if there are no blocks. Otherwise fill the pairs above and OUTPUT, and leave `chain` in Z.
.macro _aes_bulk_open
    .set OUTPUT, RELAY + (XL - RELAY) * aes_relay   // Whichever pair the rounds leave alone
    cp      16, 1
    cpc     17, 1
    brne    .Lsome\@
    ret
.Lsome\@:
    _save   INPUT, INPUT_END + 1 + 2 * (1 - aes_baked)
    _aes_enter
    _step   loop
    movw    INPUT, 18
    movw    OUTPUT, 20
    swap    16                          // 16 * blocks, which fits 16 bits as the buffer is in SRAM
    swap    17
    eor     17, 16
    andi    16, 0xf0
    eor     17, 16
    add     16, 18
    adc     17, 19
    movw    INPUT_END, 16
    .ifeq aes_baked
        movw    CONTEXT, 24
    .endif
    movw    ZL, 22
.endm

.macro _aes_bulk_close
    _aes_leave
    _restore INPUT, INPUT_END + 1 + 2 * (1 - aes_baked)
    ret
.endm

// Set the zero flag if the two pairs are equal.
.macro _aes_compare a, b
    _step   loop
    cp      \a, \b
    cpc     (\a) + 1, (\b) + 1
.endm

// Jump to `label` unless INPUT has reached INPUT_END. The low bytes settle that 15 times in 16.
.macro _aes_while_input label
    _step   loop
    cpse    INPUT, INPUT_END
    rjmp    \label
    cpse    INPUT + 1, INPUT_END + 1
    rjmp    \label
.endm

// Point Y at the context, for a fresh block.
.macro _aes_rewind
    .ifeq aes_baked
        _step   loop
        movw    YL, CONTEXT
    .endif
    _aes_begin
.endm

#endif
