// SPDX-License-Identifier: MIT
// Encryption with dummy instructions between the rounds, the "scrambling" that Daemen and Rijmen suggest
// for smart cards. Their number depends on the caller's seed alone, never on key or data.
#ifdef __ASSEMBLER__

.set SEED,         8                    // Register pairs
.set SEED_POINTER, 6

// Step the seed, by x = 261x + 13849 modulo 2^16, which visits every value. Then do 1 to 16 dummy
// look-ups, as its top four bits say. Clobbers TEMP, XH and Z.
.macro _aes_scramble
    _step   loop
    movw    ZL, SEED
    .rept 2
        lsl     ZL
        rol     ZH
    .endr
    add     ZH, SEED
    add     ZL, SEED
    adc     ZH, SEED + 1
    _advance ZL, 13849
    movw    SEED, ZL
    mov     XH, ZH
    _page   ZH, rijndael_sbox, flash_page
.Ldummy\@:
    _lpm    TEMP
    eor     ZL, TEMP
    subi    XH, 16
    brcc    .Ldummy\@
.endm

// It has the looped rounds whatever the profile, as unrolling would only buy back what the dummies spend.
// Expects a plain expanded key and tables in flash.
.macro _aes_encrypt_scrambled name
    .set aes_was_compact, aes_compact
    .set aes_compact, 1
    .set aes_relay, 0
    _function \name
    _save   SEED_POINTER, SEED + 1
    _step   io
    movw    SEED_POINTER, 18
    movw    ZL, 18
    _each 2, ld SEED + n, Z+
    _aes_block_open
    _aes_looped_rounds .Lround\@, _aes_scramble
    _aes_block_close
    _step   io
    movw    ZL, SEED_POINTER
    _each 2, st Z+, SEED + n
    _restore SEED_POINTER, SEED + 1
    ret
    _end    \name
    .set aes_compact, aes_was_compact
    _aes_direction 1
.endm

#endif
