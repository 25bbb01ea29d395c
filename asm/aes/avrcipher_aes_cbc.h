// SPDX-License-Identifier: MIT
// CBC and CBC-MAC over whole blocks. avrcipher_aes_bulk.h gives the arguments.
#ifdef __ASSEMBLER__

// Add the next input block to a result that is in order, and leave it as the core expects it.
.macro _aes_absorb
    _step   io
    movw    ZL, INPUT
    .irp even, 0, 2, 4, 6, 8, 10, 12, 14
        ld      TEMP, Z+
        .if AES_ENTRY_ROWS == AES_IN_ORDER
            eor     AES_SLOT(\even), TEMP
            ld      TEMP, Z+
            eor     AES_SLOT(\even + 1), TEMP
        .else
            eor     TEMP, AES_SLOT(\even)
            ld      AES_SLOT(\even), Z+
            eor     AES_SLOT(\even), AES_SLOT(\even + 1)
            mov     AES_SLOT(\even + 1), TEMP
        .endif
    .endr
    movw    INPUT, ZL
.endm

// The chaining value never leaves the registers. With `keep` 0 this is the MAC, which writes no output.
.macro _aes_cbc_encrypt_blocks name, core, keep
    _function \name
    _aes_bulk_open
    .if \keep
        push    ZL
        push    ZH
    .else
        movw    OUTPUT, ZL
    .endif
    .set aes_rows, AES_IN_ORDER
    _aes_load_state
    _aes_aim_x
.Lblock\@:
    _aes_absorb
    _aes_rewind
    _aes_call \core
    .if \keep
        _step   io
        movw    ZL, OUTPUT
        _aes_store_state
        movw    OUTPUT, ZL
    .endif
    _aes_while_input .Lblock\@
    _step   io
    .if \keep
        pop     ZH
        pop     ZL
    .else
        movw    ZL, OUTPUT
    .endif
    _aes_store_state
    _aes_bulk_close
    _end    \name
.endm

// Decrypts from the last block to the first. Each ciphertext block is then still intact when its
// successor needs it, even in place, and one read serves both to unchain and to start the next block.
.macro _aes_cbc_decrypt_blocks name, core
    _function \name
    _aes_bulk_open
    _step   io
    push    ZL
    push    ZH
    movw    ZL, INPUT_END
    sub     OUTPUT, INPUT
    sbc     OUTPUT + 1, INPUT + 1
    add     OUTPUT, ZL                  // The end of the output
    adc     OUTPUT + 1, ZH
    _aes_begin
    _each 16, ld AES_STATE(15 - n), -Z
    _each 16, push AES_STATE(15 - n)    // The next chaining value
.Lblock\@:
    movw    INPUT_END, ZL               // The start of the block in hand
    _aes_rewind
    _aes_aim_x
    _aes_call \core
    _step   loop
    movw    ZL, INPUT_END
    _aes_compare INPUT, INPUT_END
    brne    .Lunchain\@
    _get_sp YL                          // The first block follows `chain`
    ldd     ZH, Y + 17
    ldd     ZL, Y + 18
    adiw    ZL, 16
.Lunchain\@:
    _step   io
    movw    XL, OUTPUT
    .irp odd, 15, 13, 11, 9, 7, 5, 3, 1
        ld      TEMP, -Z
        eor     AES_SLOT(\odd), TEMP
        st      -X, AES_SLOT(\odd)
        ld      AES_SLOT(\odd), -Z
        eor     AES_SLOT(\odd - 1), AES_SLOT(\odd)
        st      -X, AES_SLOT(\odd - 1)
        mov     AES_SLOT(\odd - 1), TEMP
    .endr
    movw    OUTPUT, XL
    _aes_while_input .Lblock\@
    _step   io
    .rept 16
        pop     TEMP
        st      Z+, TEMP
    .endr
    pop     TEMP
    pop     TEMP
    _aes_bulk_close
    _end    \name
.endm

#endif
