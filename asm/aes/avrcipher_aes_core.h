// SPDX-License-Identifier: MIT
// All the rounds of one direction, as a routine that the block call and the modes share.
//
// A core takes the state under the names that _aes_begin sets and the context in Y, after _aes_aim_x, and
// returns the result in order. It clobbers TEMP, Y and Z, and RELAY (fast), XL (turbo) or X (compact).
#ifdef __ASSEMBLER__

// CTR runs this many rounds itself, then joins the encryption core at <core>_resume.
#define AES_RESUMED_ROUNDS 3

// Expect a fresh block, with Y at the start of the context. A loop must enter as its own columns leave.
// CBC decryption likes swapped pairs too: it halves its copies.
.macro _aes_begin
    .if aes_baked
        _aes_baked_entry
    .elseif aes_compact | aes_decrypting
        .set aes_rows, AES_PAIRS_SWAPPED
    .else
        .set aes_rows, AES_IN_ORDER
    .endif
    .set aes_key, 16 * aes_rounds * aes_decrypting
    .set aes_y, 0
    .set aes_in_flight, 0
.endm

// Leaves in aes_third_rows the names under which the third round finds the state.
.macro _aes_unrolled_rounds resume
    _aes_begin
    _aes_aim_z
    .if aes_decrypting
        _aes_seek (aes_key + 16)
    .elseif aes_fused
        _aes_lead_row
    .elseif aes_baked
        _aes_substitute_all
    .endif
    .rept aes_rounds - 1
        .if aes_fused && (aes_key + 28 - aes_y > 63)
            _aes_seek aes_key
        .endif
        .ifeq aes_decrypting
            .if aes_key == 16 * (AES_RESUMED_ROUNDS - 1)
                .set aes_third_rows, aes_rows
            .elseif aes_key == 16 * AES_RESUMED_ROUNDS
\resume:
            .endif
        .endif
        .if aes_fused
            _aes_fused_round
        .elseif aes_relay
            _aes_relay_round
        .elseif aes_baked
            _aes_baked_round
        .else
            _aes_plain_round
        .endif
    .endr
    .if aes_baked
        _aes_baked_finish
    .else
        _aes_last_round
    .endif
.endm

// The loop ends when YL reaches XL. `between` is emitted before each round, and may use TEMP, XH and Z.
.macro _aes_looped_rounds resume, between=_aes_nothing
    _aes_begin
    _step   loop
    mov     XL, YL
    .ifeq aes_decrypting
        subi    XL, (0 - 16 * aes_rounds) & 0xff
        .set aes_third_rows, aes_rows
    .endif
    _aes_seek aes_key
    _step   loop
    rjmp    \resume
.Lmix\@:
    _aes_looped_mix
\resume:
    \between
    _aes_looped_substitute
    _step   loop
    cpse    YL, XL
    rjmp    .Lmix\@
    .set aes_key, aes_key - 16 * aes_way
    _aes_whiten_held 0, TEMP
    _aes_whiten_held 6, XH
    .irp slot, 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15
        _aes_whiten \slot
    .endr
    .set aes_rows, AES_IN_ORDER
.endm

.macro _aes_core name
    _local_function \name
    .if aes_compact
        _aes_looped_rounds \name\()_resume
    .else
        _aes_unrolled_rounds \name\()_resume
    .endif
    _step   saves
    ret
    _end    \name
.endm

// Run the core on a state that is already loaded.
.macro _aes_call core
    _step   saves
    _call   \core
    .set aes_rows, AES_IN_ORDER
    .set aes_in_flight, 0
.endm

// Open and close a call on one block. The output pointer waits in X if the rounds leave that alone.
.macro _aes_block_open
    .if aes_relay
        _save   RELAY, RELAY + 1
    .endif
    _aes_enter
    _step   io
    .if aes_turbo | aes_compact
        push    22
        push    23
    .else
        movw    XL, 22 + 2 * aes_baked
    .endif
    .ifeq aes_baked
        movw    YL, 24
    .endif
    movw    ZL, 20 + 2 * aes_baked
    _aes_begin
    _aes_load_state
    _aes_aim_x
.endm

.macro _aes_block_close
    _step   io
    .if aes_turbo | aes_compact
        pop     XH
        pop     XL
    .endif
    _each 16, st X+, AES_STATE(n)
    _aes_leave
    .if aes_relay
        _restore RELAY, RELAY + 1
    .endif
.endm

// <name>, which takes (ctx, out, in), or (out, in) when baked, and its core, <name>_rounds.
.macro _aes_block_function name
    _aes_core \name\()_rounds
    _function \name
    _aes_block_open
    _aes_call \name\()_rounds
    _aes_block_close
    ret
    _end    \name
.endm

#endif
