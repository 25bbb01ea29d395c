// SPDX-License-Identifier: MIT
// The AES speed kernels: fast, turbo, compact and baked, for all three key sizes.
//
// The state stays in registers, and ShiftRows is a renaming. Each direction has one core, which the call
// on a single block and the loops of the modes share. Every routine has its own section.
#if defined(__ASSEMBLER__) && defined(__AVR__)
#if __has_include("avrcipher_asm.h")    // Copied flat into a project
#include "avrcipher_asm.h"
#else
#include "../include/avrcipher_asm.h"
#endif
#endif

#ifdef AVRCIPHER_ASM
#if __has_include("avrcipher_rijndael_key.h")
#include "avrcipher_rijndael_key.h"
#else
#include "../rijndael/avrcipher_rijndael_key.h"
#endif
#include "avrcipher_aes_state.h"
#include "avrcipher_aes_round.h"
#include "avrcipher_aes_relay_round.h"
#include "avrcipher_aes_fused_round.h"
#include "avrcipher_aes_baked_round.h"
#include "avrcipher_aes_core.h"
#include "avrcipher_aes_schedule.h"
#include "avrcipher_aes_inverse_key.h"
#include "avrcipher_aes_baked_key.h"
#include "avrcipher_aes_bulk.h"
#include "avrcipher_aes_cbc.h"
#include "avrcipher_aes_ctr_cache.h"
#include "avrcipher_aes_ctr.h"
#include "avrcipher_aes_scrambled.h"

.macro _aes_encryption_tables place, unused
    _rijndael_sbox_table \place
    _rijndael_times_table 2, \place
.endm

.macro _aes_decryption_table place, unused
    _rijndael_inverse_sbox_table \place
.endm

// The block call and the loops that need no inverse.
.macro _aes_encryption stem
    _aes_placed _aes_encryption_tables
    _aes_block_function \stem\()_encrypt
    _aes_ctr_blocks \stem\()_ctr_blocks, \stem\()_encrypt_rounds
    _aes_cbc_encrypt_blocks \stem\()_cbc_encrypt_blocks, \stem\()_encrypt_rounds, 1
    _aes_cbc_encrypt_blocks \stem\()_cbc_mac_blocks, \stem\()_encrypt_rounds, 0
.endm

// `profile` is fast, turbo or compact.
.macro _aes_kernel stem, profile, key_bytes
    _aes_configure \profile, \key_bytes
    _aes_encryption \stem
    .if aes_compact
        _rijndael_encrypt_init \stem, \key_bytes, (16 * aes_rounds + 16)
    .else
        _aes_unrolled_encrypt_init \stem\()_encrypt_init
    .endif
    .ifeq aes_turbo
        _aes_encrypt_scrambled \stem\()_encrypt_scrambled
    .endif

    _aes_direction -1
    _aes_placed _aes_decryption_table
    _aes_decrypt_init \stem
    _aes_block_function \stem\()_decrypt
    _aes_cbc_decrypt_blocks \stem\()_cbc_decrypt_blocks, \stem\()_decrypt_rounds
.endm

// Its symbols are global and not weak, so two keys under one name fail to link.
.macro _aes_baked_kernel stem, key_bytes, key:vararg
    _aes_configure baked, \key_bytes
    _aes_bake_key \key
    .if aes_given == \key_bytes
        _aes_encryption \stem
    .else
        .error "wrong length: a baked AES key is a list of bytes (0x2b,0x7e,...), 16, 24 or 32 by the cipher"
    .endif
.endm

.macro _aes_named_baked_kernel stem, name, key_bytes, key:vararg
    _aes_baked_kernel \stem\()_\name, \key_bytes, \key
.endm

#endif
