// SPDX-License-Identifier: MIT
// Rijndael (Daemen and Rijmen) in all nine sizes, with the names of FIPS 197 for its steps. AES is
// the 128-bit block. The state is stored column after column, so row r of column c is state[4c + r].
//: reference = ["aes128", "aes192", "aes256",
//:              "rijndael192_128", "rijndael192_192", "rijndael192_256",
//:              "rijndael256_128", "rijndael256_192", "rijndael256_256"]
#include "avrcipher_rijndael_ref.h"
#include "avrcipher_rijndael_ref_key.h"

enum { LONGEST_BLOCK = 32 };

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
        sub_bytes(state, block, avrcipher_ref_inverse_sbox);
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
