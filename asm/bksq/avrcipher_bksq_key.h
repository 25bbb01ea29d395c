// SPDX-License-Identifier: MIT
// The BKSQ key schedule, unrolled over a window of `key_columns` columns in registers.
//
// Column n of the expanded key takes the place of column n - key_columns. It differs from it by a
// function of column n - 1, so the same instructions step forwards or backwards.
#include "avrcipher_bksq_asm.h"
#ifdef AVRCIPHER_ASM

// Place the window: its first two bytes in the register pair `pair`, and the others from `rest` up.
// Each bit of `spills` sends one byte to the stack frame under Y instead. Two such bytes may not be
// neighbours in a row, and a column that the S-box changes may have none.
.macro _bksq_key_window pair, rest, spills=0
    .set key_pair, \pair
    .set key_rest, \rest
    .set key_spills, \spills
    _bksq_count_spills key_bytes
    .set key_frame, spilled
.endm

// Set `spilled` to the number of spilled bytes among the window's first `bytes`.
.macro _bksq_count_spills bytes
    .set spilled, 0
    .set spill_bit, 0
    .rept \bytes
        .set spilled, spilled + ((key_spills >> spill_bit) & 1)
        .set spill_bit, spill_bit + 1
    .endr
.endm

#define KEY_BYTE(n, i) (3 * (((n) + key_columns) % key_columns) + (i))
#define SPILLED(n, i) ((key_spills >> KEY_BYTE(n, i)) & 1)

// Whether column n takes column n - 1 through the S-box.
#define SUBSTITUTED(n) ((((n) % key_columns) == 0) || ((key_columns == 8) && (((n) & 3) == 0)))

// Set `symbol` to the register of row i of column n. For a spilled byte that is ZL, and
// `frame_offset` says where to load it from.
.macro _bksq_key_locate symbol, n, i
    _bksq_count_spills KEY_BYTE(\n, \i)
    .if SPILLED(\n, \i)
        .set \symbol, ZL
        .set frame_offset, key_frame - spilled
    .elseif KEY_BYTE(\n, \i) < 2
        .set \symbol, key_pair + KEY_BYTE(\n, \i)
    .else
        .set \symbol, key_rest + KEY_BYTE(\n, \i) - 2 - spilled
    .endif
.endm

// The same, and load the byte if it is spilled.
.macro _bksq_key_fetch symbol, n, i
    _bksq_key_locate \symbol, \n, \i
    .if SPILLED(\n, \i)
        ldd     ZL, Y + frame_offset
    .endif
.endm

// Set ka, kb and kc to the registers of column n.
.macro _bksq_key_name n
    _bksq_key_locate ka, \n, 0
    _bksq_key_locate kb, \n, 1
    _bksq_key_locate kc, \n, 2
.endm

// Fill the window from Z+. Spilled bytes are pushed by way of `scratch`, and Y is set to their frame.
.macro _bksq_key_load scratch=ZL
    _step   io
    .set key_index, 0
    .rept key_bytes
        _bksq_key_locate key, (key_index / 3), (key_index % 3)
        .if key == ZL
            ld      \scratch, Z+
            push    \scratch
        .else
            ld      key, Z+
        .endif
        .set key_index, key_index + 1
    .endr
    .if key_frame
        _get_sp YL
    .endif
.endm

// Step column n by way of the S-box in `place`, whose page must be in ZH. Clobbers ZL.
.macro _bksq_key_substitute n, place
    .set turn, ((\n) % key_columns == 0) & 1
    .irp i, 0, 1, 2
        _bksq_key_fetch before, ((\n) - 1), ((\i + turn) % 3)
        _bksq_key_locate key, \n, \i
        _lookup \place, ZL, before
        eor     key, ZL
    .endr
    .if turn
        _bksq_constant \n
        _bksq_key_locate key, \n, 0
        ldi     ZL, constant
        eor     key, ZL
    .endif
.endm

// Step the bytes of column n that are in registers, unless it is part of the key itself. Those that
// follow a spilled byte are left to whoever loads that one. Clobbers ZL, and with `page` set, ZH.
.macro _bksq_key_step n, place, page=1
    _step   schedule
    .if (\n) < key_columns
    .elseif SUBSTITUTED(\n)
        .if \page
            _page   ZH, rijndael_sbox, \place
        .endif
        _bksq_key_substitute \n, \place
    .else
        .irp i, 0, 1, 2
            _bksq_key_locate key, \n, \i
            _bksq_key_locate before, ((\n) - 1), \i
            .if (key != ZL) && (before != ZL)
                eor     key, before
            .endif
        .endr
    .endif
.endm

// Step a spilled byte of column n and the byte that follows it, and add the byte to `target`: its new
// value forwards, its old one backwards. Clobbers ZL.
.macro _bksq_key_step_spilled n, i, target, backwards
    _step   schedule
    _bksq_key_locate before, ((\n) - 1), \i
    _bksq_key_locate after, ((\n) + 1), \i
    _bksq_key_fetch key, \n, \i
    .set stepping, (\n) >= key_columns
    .if stepping && !\backwards
        eor     ZL, before
    .endif
    .if stepping && !SUBSTITUTED((\n) + 1)
        eor     after, ZL
    .endif
    _step   add_key
    eor     \target, ZL
    _step   schedule
    .if stepping && \backwards
        eor     ZL, before
    .endif
    .if stepping && (\backwards || ((\n) + key_columns <= last) || SUBSTITUTED((\n) + 1))
        std     Y + frame_offset, ZL
    .endif
.endm

// Open a key set-up function: the context in X, and the key in a window of registers.
.macro _bksq_key_setup_enter place
    _bksq_key_window 0, (28 - key_bytes)
    _save   key_rest, 25
    _tables_open rijndael_sbox, \place
    _step   io
    movw    XL, 24
    movw    ZL, 22
    _bksq_key_load
.endm

.macro _bksq_key_setup_leave place
    _tables_close \place
    _restore key_rest, 25
    clr     1
    ret
.endm

#endif
