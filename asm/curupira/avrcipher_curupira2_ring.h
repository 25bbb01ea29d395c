// SPDX-License-Identifier: MIT
// CURUPIRA-2's key schedule for the `fast` data path, where the round key is the end of the key
// register: 96-bit keys, and the paper's schedule with eta for longer ones.
//
// The register turns by one byte a step, so it is kept as a ring and renamed. Of a 192-bit key the
// first 8 bytes are a second ring, on the stack; eta only reads them.
#include "avrcipher_curupira_asm.h"
#ifdef AVRCIPHER_ASM

// Byte m of the key register, after `turns` steps: its register, or its offset from Y.
#define RING(m) (((m) - spilled + turns) % key_registers)
#define SPILL(m) (1 + (((m) + turns) % spilled))
#define K(i) RING(key_bytes - 12 + (i))

.macro _key_plan
    .set key_uses_y, key_bytes / 24
    .set spilled, 8 * key_uses_y
    .set key_registers, key_bytes - spilled
    .if key_bytes == 12                 // The byte under x^k3 of the paper's three pentanomials
        .set tap, 9
        .set key_slides, 1
    .elseif key_bytes == 18
        .set tap, 10
    .else
        .set tap, 17
    .endif
    _curupira_table high, flash_page
    _curupira_table low, flash_page
.endm

.macro _key_row0 j
    mov     ZL, K(3 * \j)
.endm

.macro _ring_spill m
    ldd     0, Z + \m
    push    0
.endm

.macro _key_open
    .set turns, 144                     // A whole number of turns of every ring, to count down from
    _step   io
    movw    ZL, 24
    .if spilled
        _each spilled, _ring_spill (spilled - 1 - n)
        _get_sp YL
    .endif
    _each key_registers, ldd n, Z + spilled + n
.endm

.macro _key_close
    .if spilled
        _frame_close spilled, ZL
    .endif
.endm

// Add the feedback of ZL. The page is reloaded anyway, so ZH takes the first look-up.
.macro _ring_feed_back
    _page   ZH, curupira_high, flash_page
    _lpm    ZH
    eor     RING(tap), ZH
    _page   ZH, curupira_low, flash_page
    _lpm    ZL
    eor     RING(tap + 1), ZL
.endm

// Eta: byte i of the round key takes the byte that mirrors it, ahead of the round key.
.macro _ring_fold i
    .set mirror, key_bytes - 13 - (\i)
    .if mirror < spilled
        ldd     ZL, Y + SPILL(mirror)
        eor     K(\i), ZL
    .else
        eor     K(\i), RING(mirror)
    .endif
.endm

.macro _ring_forward
    _curupira_sbox constant, (round - 1)
    ldi     ZL, constant
    .if spilled
        ldd     ZH, Y + SPILL(0)
        std     Y + SPILL(0), RING(spilled)
        eor     ZL, ZH
    .else
        eor     ZL, RING(0)
    .endif
    .if renaming
        .set turns, turns + 1
    .else
        _each (key_bytes - 1), mov RING(n), RING(n + 1)
    .endif
    mov     K(11), ZL
    _ring_feed_back
    _each (key_bytes - 12), _ring_fold n
.endm

.macro _ring_backward
    _each (key_bytes - 12), _ring_fold n
    _curupira_sbox constant, round
    mov     ZL, K(11)
    ldi     ZH, constant
    .if spilled
        eor     ZH, ZL
        ldd     K(11), Y + SPILL(spilled - 1)
        std     Y + SPILL(spilled - 1), ZH
    .else
        eor     K(11), ZH
    .endif
    _ring_feed_back
    .set turns, turns - 1
.endm

.macro _key_step direction
    .if (\direction) > 0
        _ring_forward
    .else
        _ring_backward
    .endif
.endm

.macro _ring_store m
    .if (\m) < spilled
        ldd     20, Y + SPILL(\m)
        st      Z+, 20
    .else
        st      Z+, RING(\m)
    .endif
.endm

// The context for decryption is the last value of the register.
.macro _key_decrypt_init name
    _fast_init_enter \name
    .rept rounds
        _fast_next_key 1
    .endr
    _step   io
    movw    ZL, 18
    _each key_bytes, _ring_store n
    _fast_init_leave \name
.endm

#include "avrcipher_curupira_fast.h"    // After K, which it expands
#endif
