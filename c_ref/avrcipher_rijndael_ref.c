// SPDX-License-Identifier: MIT
// Rijndael (Daemen and Rijmen) in all nine sizes, with the names of FIPS 197 for its steps. AES is
// the 128-bit block. The state is stored column after column, so row r of column c is state[4c + r].
//: reference = ["aes128", "aes192", "aes256",
//:              "rijndael192_128", "rijndael192_192", "rijndael192_256",
//:              "rijndael256_128", "rijndael256_192", "rijndael256_256"]
#include "avrcipher_rijndael_ref.h"
#include "avrcipher_rijndael_ref_key.h"

enum { LONGEST_BLOCK = 32 };

// FIPS 197, section 5.3.2.
static const uint8_t inverse_sbox[256] = {
    0x52, 0x09, 0x6a, 0xd5, 0x30, 0x36, 0xa5, 0x38, 0xbf, 0x40, 0xa3, 0x9e, 0x81, 0xf3, 0xd7, 0xfb,
    0x7c, 0xe3, 0x39, 0x82, 0x9b, 0x2f, 0xff, 0x87, 0x34, 0x8e, 0x43, 0x44, 0xc4, 0xde, 0xe9, 0xcb,
    0x54, 0x7b, 0x94, 0x32, 0xa6, 0xc2, 0x23, 0x3d, 0xee, 0x4c, 0x95, 0x0b, 0x42, 0xfa, 0xc3, 0x4e,
    0x08, 0x2e, 0xa1, 0x66, 0x28, 0xd9, 0x24, 0xb2, 0x76, 0x5b, 0xa2, 0x49, 0x6d, 0x8b, 0xd1, 0x25,
    0x72, 0xf8, 0xf6, 0x64, 0x86, 0x68, 0x98, 0x16, 0xd4, 0xa4, 0x5c, 0xcc, 0x5d, 0x65, 0xb6, 0x92,
    0x6c, 0x70, 0x48, 0x50, 0xfd, 0xed, 0xb9, 0xda, 0x5e, 0x15, 0x46, 0x57, 0xa7, 0x8d, 0x9d, 0x84,
    0x90, 0xd8, 0xab, 0x00, 0x8c, 0xbc, 0xd3, 0x0a, 0xf7, 0xe4, 0x58, 0x05, 0xb8, 0xb3, 0x45, 0x06,
    0xd0, 0x2c, 0x1e, 0x8f, 0xca, 0x3f, 0x0f, 0x02, 0xc1, 0xaf, 0xbd, 0x03, 0x01, 0x13, 0x8a, 0x6b,
    0x3a, 0x91, 0x11, 0x41, 0x4f, 0x67, 0xdc, 0xea, 0x97, 0xf2, 0xcf, 0xce, 0xf0, 0xb4, 0xe6, 0x73,
    0x96, 0xac, 0x74, 0x22, 0xe7, 0xad, 0x35, 0x85, 0xe2, 0xf9, 0x37, 0xe8, 0x1c, 0x75, 0xdf, 0x6e,
    0x47, 0xf1, 0x1a, 0x71, 0x1d, 0x29, 0xc5, 0x89, 0x6f, 0xb7, 0x62, 0x0e, 0xaa, 0x18, 0xbe, 0x1b,
    0xfc, 0x56, 0x3e, 0x4b, 0xc6, 0xd2, 0x79, 0x20, 0x9a, 0xdb, 0xc0, 0xfe, 0x78, 0xcd, 0x5a, 0xf4,
    0x1f, 0xdd, 0xa8, 0x33, 0x88, 0x07, 0xc7, 0x31, 0xb1, 0x12, 0x10, 0x59, 0x27, 0x80, 0xec, 0x5f,
    0x60, 0x51, 0x7f, 0xa9, 0x19, 0xb5, 0x4a, 0x0d, 0x2d, 0xe5, 0x7a, 0x9f, 0x93, 0xc9, 0x9c, 0xef,
    0xa0, 0xe0, 0x3b, 0x4d, 0xae, 0x2a, 0xf5, 0xb0, 0xc8, 0xeb, 0xbb, 0x3c, 0x83, 0x53, 0x99, 0x61,
    0x17, 0x2b, 0x04, 0x7e, 0xba, 0x77, 0xd6, 0x26, 0xe1, 0x69, 0x14, 0x63, 0x55, 0x21, 0x0c, 0x7d,
};

static void add_round_key(uint8_t *state, uint8_t block, const uint8_t *round_key)
{
    for (uint8_t i = 0; i < block; i++)
        state[i] ^= round_key[i];
}

static void sub_bytes(uint8_t *state, uint8_t block, const uint8_t *box)
{
    for (uint8_t i = 0; i < block; i++)
        state[i] = box[state[i]];
}

// Where ShiftRows takes byte i from. Rows turn left by 0, 1, 2, 3 columns; in the longest block, by
// 0, 1, 3, 4.
static uint8_t shifted(uint8_t i, uint8_t block)
{
    const uint8_t row = i & 3, columns = row + (block == LONGEST_BLOCK && row >= 2);
    const uint8_t source = i + 4 * columns;
    return source < block ? source : source - block;
}

static void shift_rows(uint8_t *state, uint8_t block)
{
    uint8_t old[LONGEST_BLOCK];
    memcpy(old, state, block);
    for (uint8_t i = 0; i < block; i++)
        state[i] = old[shifted(i, block)];
}

static void inv_shift_rows(uint8_t *state, uint8_t block)
{
    uint8_t old[LONGEST_BLOCK];
    memcpy(old, state, block);
    for (uint8_t i = 0; i < block; i++)
        state[shifted(i, block)] = old[i];
}

static void mix_columns(uint8_t *state, uint8_t block)
{
    for (uint8_t i = 0; i < block; i += 4)
        avrcipher_ref_mix_column(state + i);
}

static void inv_mix_columns(uint8_t *state, uint8_t block)
{
    for (uint8_t i = 0; i < block; i += 4)
        avrcipher_ref_unmix_column(state + i);
}

static void encrypt(const uint8_t *w, uint8_t block, uint8_t rounds, uint8_t *state)
{
    add_round_key(state, block, w);
    for (uint8_t round = 1; round <= rounds; round++) {
        sub_bytes(state, block, avrcipher_ref_sbox);
        shift_rows(state, block);
        if (round < rounds)
            mix_columns(state, block);
        add_round_key(state, block, w + round * block);
    }
}

static void decrypt(const uint8_t *w, uint8_t block, uint8_t rounds, uint8_t *state)
{
    for (uint8_t round = rounds; round >= 1; round--) {
        add_round_key(state, block, w + round * block);
        if (round < rounds)
            inv_mix_columns(state, block);
        inv_shift_rows(state, block);
        sub_bytes(state, block, inverse_sbox);
    }
    add_round_key(state, block, w);
}

#define RIJNDAEL(name, block, key_bytes) \
    void name##_encrypt_init(name##_encrypt_ctx *ctx, const uint8_t *key) \
    { \
        avrcipher_ref_expand_key(ctx->w, sizeof ctx->w, key, key_bytes); \
    } \
    void name##_decrypt_init(name##_decrypt_ctx *ctx, const uint8_t *key) \
    { \
        avrcipher_ref_expand_key(ctx->w, sizeof ctx->w, key, key_bytes); \
    } \
    void name##_encrypt(const name##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        encrypt(ctx->w, block, AVRCIPHER_RIJNDAEL_REF_ROUNDS(block, key_bytes), memmove(out, in, block)); \
    } \
    void name##_decrypt(const name##_decrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        decrypt(ctx->w, block, AVRCIPHER_RIJNDAEL_REF_ROUNDS(block, key_bytes), memmove(out, in, block)); \
    }

RIJNDAEL(avrcipher_aes128_ref, 16, 16)
RIJNDAEL(avrcipher_aes192_ref, 16, 24)
RIJNDAEL(avrcipher_aes256_ref, 16, 32)
RIJNDAEL(avrcipher_rijndael192_128_ref, 24, 16)
RIJNDAEL(avrcipher_rijndael192_192_ref, 24, 24)
RIJNDAEL(avrcipher_rijndael192_256_ref, 24, 32)
RIJNDAEL(avrcipher_rijndael256_128_ref, 32, 16)
RIJNDAEL(avrcipher_rijndael256_192_ref, 32, 24)
RIJNDAEL(avrcipher_rijndael256_256_ref, 32, 32)
