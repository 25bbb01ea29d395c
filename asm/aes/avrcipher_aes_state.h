// SPDX-License-Identifier: MIT
// Where the AES speed kernels keep things: the state, the round keys and the tables.
//
//   r0            TEMP
//   r1, r11-r25   the state, under names that change from round to round
//   Y             the round keys
//   Z             flash tables, or the doubling table in SRAM
//   X             the S-box in SRAM, or two more temporaries for the looped rounds
//   r4, r5        RELAY and the doubling table's page, in fast encryption
//
// The rounds touch no other register, so the modes keep their pointers in the rest.
//
// Symbols that start with aes_ exist only at assembly time, and follow the code as it is emitted.
#ifdef __ASSEMBLER__

.set TEMP,  0
.set RELAY, 4

// Choose the kernel that the other macros build. `profile` is fast, turbo, compact or baked.
.macro _aes_configure profile, key_bytes
    .irp each, fast, turbo, compact, baked
        .set aes_\each, 0
    .endr
    .set aes_\profile, 1
    .set aes_key_words, (\key_bytes) / 4
    .set aes_rounds, aes_key_words + 6
    .set SBOX_INDEX, ZL - (ZL - XL) * aes_turbo
    _aes_direction 1
.endm

// 1 for encryption, -1 for decryption. Decryption is FIPS 197's equivalent inverse cipher, so it has the
// same steps in the same order. Fast and turbo encryption have rounds of their own.
.macro _aes_direction way
    .set aes_way, \way
    .set aes_decrypting, (1 - aes_way) / 2
    .set aes_fused, aes_turbo * (1 - aes_decrypting)
    .set aes_relay, aes_fast * (1 - aes_decrypting)
.endm

// ---- The state ----
//
// Byte i of the state is in row i % 4 and column i / 4. Its register is one of 16 slots. Hex digit r of
// aes_rows is the slot of row r in column 0, and each further column lies four slots on, modulo 16.
#define AES_SLOT(slot) (25 - (slot) - 9 * ((slot) / 15))
#define AES_SLOT_OF(i) (((aes_rows >> (4 * ((i) & 3))) + ((i) & 12)) & 15)
#define AES_STATE(i) AES_SLOT(AES_SLOT_OF(i))
#define AES_IN_ORDER 0x3210
#define AES_PAIRS_SWAPPED 0x2301

// The byte that ShiftRows, or its inverse, brings to position i.
#define AES_SHIFTED(i) (((i) * (17 + 4 * aes_way)) & 15)

// Emits nothing.
.macro _aes_shift_rows
    .set aes_shifted, 0
    .irp row, 0, 1, 2, 3
        .set aes_shifted, aes_shifted | (AES_SLOT_OF(AES_SHIFTED(\row)) << (4 * \row))
    .endr
    .set aes_rows, aes_shifted
.endm

// Follow the column macros, which exchange rows 0 and 1, and rows 2 and 3. Emits nothing.
.macro _aes_swap_pairs
    .set aes_rows, ((aes_rows & 0x0f0f) << 4) | ((aes_rows >> 4) & 0x0f0f)
.endm

// Follow a column that moves each row into the register `up` rows above. Emits nothing.
.macro _aes_rotate_rows up
    .set aes_rows, ((aes_rows << (4 * \up)) | (aes_rows >> (16 - 4 * \up))) & 0xffff
.endm

// Read or write the state through Z, which ends up after the block.
.macro _aes_load_state
    _step   io
    _each 16, ld AES_STATE(n), Z+
.endm

.macro _aes_store_state
    _step   io
    _each 16, st Z+, AES_STATE(n)
.endm

// ---- The round keys ----
//
// aes_key is the offset, in the context, of the round key that is added next. aes_y is where Y points.

// Clobbers the flags.
.macro _aes_seek offset
    .ifeq aes_baked
        _step   add_key
        _advance YL, ((\offset) - aes_y)
    .endif
    .set aes_y, \offset
.endm

// dst = the key byte at aes_key + index. When baked, dst must be r16 or above.
.macro _aes_key dst, index
    _step   add_key
    .set aes_reach, aes_key + (\index) - aes_y
    .if aes_baked
        _aes_baked_byte .Laes_byte, (aes_key + (\index))
        ldi     \dst, .Laes_byte
    .elseif aes_reach & ~63
        .error "this round key is out of Y's reach"
    .else
        ldd     \dst, Y + aes_reach
    .endif
.endm

// The same, but moves Y along for free if the byte is the next one in this direction.
.macro _aes_next_key dst, index
    .if aes_baked || (aes_key + (\index) + aes_decrypting != aes_y)
        _aes_key \dst, \index
    .else
        _step   add_key
        .if aes_decrypting
            ld      \dst, -Y
        .else
            ld      \dst, Y+
        .endif
        .set aes_y, aes_y + aes_way
    .endif
.endm

// ---- The tables ----

// Emit `statement` with the tables' place as its first argument.
.macro _aes_placed statement, arguments:vararg
    .if aes_turbo
        \statement sram_page, \arguments
    .else
        \statement flash_page, \arguments
    .endif
.endm

// dst = the S-box entry at SBOX_INDEX.
.macro _aes_sbox dst
    _step   sub
    .if aes_turbo
        ld      \dst, X
    .else
        _lpm    \dst
    .endif
.endm

// SRAM tables have a pointer each, which these two aim once. They emit nothing for flash tables.
.macro _aes_aim_x
    .if aes_turbo
        _step   sub
        .if aes_decrypting
            _page   XH, rijndael_inverse_sbox, sram_page
        .else
            _page   XH, rijndael_sbox, sram_page
        .endif
    .endif
.endm

.macro _aes_aim_z
    .if aes_turbo
        _step   mix
        _page   ZH, rijndael_times2, sram_page
    .endif
.endm

// Flash tables take turns under Z. These two emit nothing for SRAM tables.
.macro _aes_sbox_page
    .ifeq aes_turbo
        _step   sub
        .if aes_decrypting
            _page   ZH, rijndael_inverse_sbox, flash_page
        .else
            _page   ZH, rijndael_sbox, flash_page
        .endif
    .endif
.endm

.macro _aes_doubling_page
    _step   mix
    .ifeq aes_turbo
        _page   ZH, rijndael_times2, flash_page
    .endif
.endm

// ---- Entry and exit ----

// Save what the rounds use, apart from the RELAY pair, and open the tables. Clobbers ZL.
.macro _aes_enter
    _save   11, 17
    .ifeq aes_baked
        _save   YL, YH
    .endif
    .ifeq aes_turbo
        _tables_open rijndael_times2, flash_page
    .endif
    .if aes_relay
        _page   ZL, rijndael_times2, flash_page
        mov     RELAY + 1, ZL
    .endif
.endm

.macro _aes_leave
    .ifeq aes_turbo
        _tables_close flash_page
    .endif
    .ifeq aes_baked
        _restore YL, YH
    .endif
    _restore 11, 17
    clr     1
.endm

#endif
