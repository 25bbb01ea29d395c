// SPDX-License-Identifier: MIT
// BKSQ (Daemen and Rijmen, CARDIS 1998) with the AES field and S-box, and with the paper's names for
// its steps. Row i of column j is state[3j + i].
//: reference = ["bksq96", "bksq144", "bksq192"]
#include "avrcipher_bksq_ref.h"
#include "avrcipher_rijndael_ref_key.h"

enum { BLOCK = 12, FIELD = 0x1b, MIX = 0x02, UNMIX = 0xf7 };

// The matrix is the identity plus `factor` in every cell: MIX gives theta, and UNMIX its inverse.
static void theta(uint8_t *state, uint8_t factor)
{
    for (uint8_t *column = state; column < state + BLOCK; column += 3) {
        uint8_t sum = column[0] ^ column[1] ^ column[2], product = 0;
        for (uint8_t bits = factor; bits; bits >>= 1) {
            if (bits & 1)
                product ^= sum;
            sum = avrcipher_ref_double(sum, FIELD);
        }
        for (uint8_t row = 0; row < 3; row++)
            column[row] ^= product;
    }
}

static void gamma_step(uint8_t *state, const uint8_t *box)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        state[i] = box[state[i]];
}

// Row i moves i * `columns` to the right: 1 gives pi, and 3 its inverse.
static void pi(uint8_t *state, uint8_t columns)
{
    uint8_t old[BLOCK];
    memcpy(old, state, BLOCK);
    for (uint8_t column = 0; column < 4; column++)
        for (uint8_t row = 0; row < 3; row++)
            state[3 * ((column + row * columns) & 3) + row] = old[3 * column + row];
}

static void sigma(uint8_t *state, const uint8_t *round_key)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        state[i] ^= round_key[i];
}

static void expand_key(uint8_t *w, uint8_t length, const uint8_t *key, uint8_t key_bytes)
{
    uint8_t constant = 1, position = 0; // position is i modulo key_bytes
    memcpy(w, key, key_bytes);
    for (uint8_t i = key_bytes; i < length; i += 3) {
        uint8_t term[3];
        memcpy(term, w + i - 3, 3);
        if (position == 0) {
            constant = avrcipher_ref_double(constant, FIELD);
            term[0] = avrcipher_ref_sbox[w[i - 2]] ^ constant;
            term[1] = avrcipher_ref_sbox[w[i - 1]];
            term[2] = avrcipher_ref_sbox[w[i - 3]];
        } else if (position == 12 && key_bytes == 24) {
            for (uint8_t row = 0; row < 3; row++)
                term[row] = avrcipher_ref_sbox[term[row]];
        }
        for (uint8_t row = 0; row < 3; row++)
            w[i + row] = w[i + row - key_bytes] ^ term[row];
        position += 3;
        if (position == key_bytes)
            position = 0;
    }
}

static void encrypt(const uint8_t *w, uint8_t rounds, uint8_t *state)
{
    theta(state, UNMIX);
    sigma(state, w);
    for (uint8_t round = 1; round <= rounds; round++) {
        theta(state, MIX);
        gamma_step(state, avrcipher_ref_sbox);
        pi(state, 1);
        sigma(state, w + round * BLOCK);
    }
}

static void decrypt(const uint8_t *w, uint8_t rounds, uint8_t *state)
{
    for (uint8_t round = rounds; round >= 1; round--) {
        sigma(state, w + round * BLOCK);
        pi(state, 3);
        gamma_step(state, avrcipher_ref_inverse_sbox);
        theta(state, UNMIX);
    }
    sigma(state, w);
    theta(state, MIX);
}

#define BKSQ(name, key_bytes) \
    void name##_encrypt_init(name##_encrypt_ctx *ctx, const uint8_t *key) \
    { \
        expand_key(ctx->w, sizeof ctx->w, key, key_bytes); \
    } \
    void name##_decrypt_init(name##_decrypt_ctx *ctx, const uint8_t *key) \
    { \
        expand_key(ctx->w, sizeof ctx->w, key, key_bytes); \
    } \
    void name##_encrypt(const name##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        encrypt(ctx->w, sizeof ctx->w / BLOCK - 1, memmove(out, in, BLOCK)); \
    } \
    void name##_decrypt(const name##_decrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        decrypt(ctx->w, sizeof ctx->w / BLOCK - 1, memmove(out, in, BLOCK)); \
    }

BKSQ(avrcipher_bksq96_ref, 12)
BKSQ(avrcipher_bksq144_ref, 18)
BKSQ(avrcipher_bksq192_ref, 24)
