// SPDX-License-Identifier: MIT
// CTR over whole blocks, with the first two rounds cached. avrcipher_aes_bulk.h gives the arguments.
//
// Until it carries, only the counter's last byte changes. It reaches one column in the first round, and
// so one byte of each column in the second. The rest is constant, and is worked out once: run those two
// rounds with the five changing S-box outputs forced to zero. A block then needs five S-box look-ups to
// get their contribution, and the cached constants serve as the key of its third round.
//
// The cache is key material. It lives on the stack, and is wiped when it is dropped.
#ifdef __ASSEMBLER__

.set COUNTER, 10                        // The counter's last byte

// The cache, by offset from SP.
#define AES_CACHED_KEY    1                     // 16 bytes for the third round; fused, its four k0 follow
#define AES_CACHED_COLUMN (17 + 4 * aes_fused)  // Column 0 on its way into the second round's S-box
#define AES_CACHED_BYTE   (AES_CACHED_COLUMN + 4)   // The key byte for COUNTER
#define AES_CACHE_BYTES   AES_CACHED_BYTE

#define AES_SBOX_ROOT 0x52              // The S-box maps it to zero

// A round that no other code runs. Looped kernels call one copy of it.
.macro _aes_ctr_round routine
    .if aes_compact
        _aes_seek aes_key
        _step   loop
        rcall   \routine
        .set aes_key, aes_key + 16
        .set aes_y, aes_key
    .else
        _aes_plain_round
    .endif
.endm

// The plain round does not add k0 to rows 1 and 3, which a folded key expects. Do it here.
.macro _aes_match_folded_key
    .if aes_fused
        .irp top, 0, 4, 8, 12
            _aes_key TEMP, \top
            eor     AES_STATE(\top + 1), TEMP
            eor     AES_STATE(\top + 3), TEMP
        .endr
    .endif
.endm

// Push state byte i plus its key. If `silence` is 1, make its S-box output zero.
.macro _aes_cache_byte i, silence
    _aes_key ZL, \i
    eor     AES_STATE(\i), ZL
    _step   io
    push    AES_STATE(\i)
    .if \silence
        _aes_silence \i
    .endif
.endm

// Expects the key of state byte i in ZL.
.macro _aes_silence i
    ldi     XL, AES_SBOX_ROOT
    eor     ZL, XL
    mov     AES_STATE(\i), ZL
.endm

// Push the cache for the counter block in the state.
.macro _aes_build_cache routine
    _aes_aim_z
    _aes_key ZL, 15
    _step   io
    push    ZL
    _aes_silence 15
    _aes_ctr_round \routine
    _aes_match_folded_key
    _each 4, _aes_cache_byte (3 - n), 1
    _aes_ctr_round \routine
    _aes_match_folded_key
    .if aes_fused
        .irp top, 12, 8, 4, 0
            _aes_key TEMP, (16 + \top)
            push    TEMP
        .endr
    .endif
    _each 16, _aes_cache_byte (15 - n), 0
.endm

// Wipe the cache and release it, if the T flag says that there is one. Clobbers TEMP, Y and r1.
.macro _aes_drop_cache
    _step   saves
    brtc    .Lnone\@
    _get_sp YL
    clr     1
    _each AES_CACHE_BYTES, std Y + 1 + n, 1
    _frame_close AES_CACHE_BYTES
    clt
.Lnone\@:
.endm

// After the second round, the byte from row `row` of column 0 has reached these four state bytes, with
// the factors 2, 1, 1, 3 for `below` = 0, 1, 2, 3.
#define AES_REACHED(row, below) AES_STATE(4 * ((4 - (row)) & 3) + (((row) + (below)) & 3))

// Set the state to the part of the second round's output that depends on COUNTER. Expects Y = SP.
.macro _aes_spread_counter
    .set aes_rows, aes_third_rows
    _aes_aim_x
    _aes_aim_z
    _aes_sbox_page
    _step   add_key
    ldd     SBOX_INDEX, Y + AES_CACHED_BYTE
    eor     SBOX_INDEX, COUNTER
    _aes_sbox TEMP                      // s, which enters column 0 as (s, s, 3s, 2s)
    _aes_doubling_page
    _aes_placed _lookup, AES_REACHED(0, 0), TEMP
    _aes_sbox_page
    .irp row, 0, 1, 2, 3
        _step   add_key
        ldd     SBOX_INDEX, Y + AES_CACHED_COLUMN + \row
        .if \row < 3
            eor     SBOX_INDEX, TEMP
        .endif
        .if \row > 1
            eor     SBOX_INDEX, AES_REACHED(0, 0)
        .endif
        _aes_sbox AES_REACHED(\row, 1)
    .endr
    _aes_doubling_page
    .irp row, 0, 1, 2, 3
        _aes_placed _lookup, AES_REACHED(\row, 0), AES_REACHED(\row, 1)
        mov     AES_REACHED(\row, 2), ZL
        mov     AES_REACHED(\row, 3), ZL
        eor     AES_REACHED(\row, 3), AES_REACHED(\row, 0)
    .endr
.endm

// The third round, keyed from the cache. Expects Y = SP.
.macro _aes_cached_round routine
    .set aes_key, AES_CACHED_KEY
    .set aes_y, 0
    .if aes_fused
        _aes_lead_row
        _aes_fused_round 1
    .elseif aes_baked
        .set aes_baked, 0               // This one key is in memory
        _aes_substitute_all
        .set aes_baked, 1
        .set aes_key, 16 * (AES_RESUMED_ROUNDS - 1)
        _aes_baked_round
    .else
        _aes_ctr_round \routine
    .endif
.endm

// Between blocks, CONTEXT points at the key where the core resumes.
.macro _aes_ctr_blocks name, core
    _function \name
    _aes_bulk_open
    _save   COUNTER, COUNTER
    .if aes_baked
        _save   YL, YH
    .else
        _step   loop
        adiw    24, 16 * AES_RESUMED_ROUNDS
        movw    CONTEXT, 24
    .endif
    push    ZL
    push    ZH
    clt

.Lrun\@:                                // A run of blocks with no carry. Z points at the counter
    _aes_rewind
    .set aes_y, 16 * AES_RESUMED_ROUNDS
    _aes_seek 0
    _aes_load_state
    _aes_aim_x
    _step   loop
    mov     COUNTER, AES_STATE(15)
    movw    ZL, INPUT
    adiw    ZL, 16
    _aes_compare ZL, INPUT_END
    brne    .Lcache\@
    _aes_call \core                     // A lone block would not repay the cache
    rjmp    .Loutput\@
.Lcache\@:
    set
    _aes_begin
    _aes_build_cache .Lround\@

.Lblock\@:
    _step   loop
    _get_sp YL
    _aes_spread_counter
    _aes_cached_round .Lround\@
    _step   loop
    .ifeq aes_baked
        movw    YL, CONTEXT
    .endif
    .if aes_compact
        mov     XL, YL
        subi    XL, (16 * (AES_RESUMED_ROUNDS - aes_rounds)) & 0xff
    .endif
    _aes_call \core\()_resume
.Loutput\@:
    _step   io
    movw    ZL, INPUT
    movw    XL, OUTPUT
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        ld      TEMP, Z+
        eor     TEMP, AES_STATE(\i)
        st      X+, TEMP
    .endr
    movw    INPUT, ZL
    movw    OUTPUT, XL
    _step   loop
    inc     COUNTER
    breq    .Lpause\@
    _aes_while_input .Lblock\@

.Lpause\@:                              // The end of the message, or a carry, or both
    _aes_drop_cache
    _step   loop
    pop     ZH
    pop     ZL
    std     Z + 15, COUNTER
    tst     COUNTER
    brne    .Ldone\@
    adiw    ZL, 15
    ldi     XL, 15
.Lcarry\@:
    ld      TEMP, -Z
    inc     TEMP
    st      Z, TEMP
    brne    .Lcarried\@
    dec     XL
    brne    .Lcarry\@
    inc     XL
.Lcarried\@:                            // Z is XL - 1 bytes into the counter
    _aes_compare INPUT, INPUT_END
    breq    .Ldone\@
    dec     XL
    sub     ZL, XL
    sbci    ZH, 0
    push    ZL
    push    ZH
    rjmp    .Lrun\@
.Ldone\@:
    .if aes_baked
        _restore YL, YH
    .endif
    _restore COUNTER, COUNTER
    _aes_bulk_close

    .if aes_compact
.Lround\@:
        .set aes_y, aes_key
        _aes_looped_substitute
        _aes_looped_mix
        _step   loop
        ret
    .endif
    _end    \name
.endm

#endif
