// SPDX-License-Identifier: MIT
// KLEIN (Gong, Nikova and Law, RFIDSec 2011), with the specification's names for its steps, and the
// broken variant KLEIN-3S (Ghorashi, Zia and Jiang), which differs from KLEIN-64 in one step.
//: reference = ["klein64", "klein80", "klein96", "klein3s"]
#include "avrcipher_klein_ref.h"

enum { BLOCK = 8, LONGEST_KEY = 12 };

// It is its own inverse.
static const uint8_t sbox[16] = {7, 4, 10, 9, 1, 15, 11, 0, 12, 3, 2, 6, 8, 14, 13, 5};

// The three layers of KLEIN-3S: Table I of its paper.
static const uint8_t layers[3][16] = {
    {11, 15, 8, 12, 9, 14, 7, 6, 2, 4, 13, 0, 3, 10, 5, 1},
    {8, 3, 15, 1, 6, 11, 4, 14, 0, 12, 13, 5, 9, 10, 7, 2},
    {9, 11, 4, 7, 2, 12, 14, 3, 15, 0, 13, 1, 5, 10, 6, 8},
};

// A 4-bit box on both nibbles.
static uint8_t substitute(const uint8_t *box, uint8_t x)
{
    return (uint8_t)(box[x >> 4] << 4 | box[x & 15]);
}

static void rotate_left(uint8_t *bytes, uint8_t length, uint8_t by)
{
    uint8_t head[BLOCK];
    memcpy(head, bytes, by);
    memmove(bytes, bytes + by, length - by);
    memcpy(bytes + length - by, head, by);
}

static void add_round_key(uint8_t *state, const uint8_t *subkey)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        state[i] ^= subkey[i];
}

static void sub_nibbles(uint8_t *state, const uint8_t *box)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        state[i] = substitute(box, state[i]);
}

// The last step of a round, or its inverse. Only KLEIN-3S uses the subkey in it.
typedef void last_step(uint8_t *state, const uint8_t *subkey);

static void mix_nibbles(uint8_t *state, const uint8_t *subkey)
{
    (void)subkey;
    avrcipher_ref_mix_column(state);
    avrcipher_ref_mix_column(state + 4);
}

static void unmix_nibbles(uint8_t *state, const uint8_t *subkey)
{
    (void)subkey;
    avrcipher_ref_unmix_column(state);
    avrcipher_ref_unmix_column(state + 4);
}

static void three_layers(uint8_t *state, const uint8_t *subkey)
{
    for (uint8_t layer = 0; layer < 3; layer++) {
        add_round_key(state, subkey);
        sub_nibbles(state, layers[layer]);
    }
}

static void undo_three_layers(uint8_t *state, const uint8_t *subkey)
{
    for (uint8_t layer = 3; layer-- > 0;) {
        uint8_t inverse[16];
        for (uint8_t x = 0; x < 16; x++)
            inverse[layers[layer][x]] = x;
        sub_nibbles(state, inverse);
        add_round_key(state, subkey);
    }
}

// The last two steps of the key schedule. They undo themselves.
static void count_and_substitute(uint8_t *left, uint8_t *right, uint8_t round)
{
    left[2] ^= round;
    right[1] = substitute(sbox, right[1]);
    right[2] = substitute(sbox, right[2]);
}

static void next_subkey(uint8_t *subkey, uint8_t half, uint8_t round)
{
    uint8_t *left = subkey, *right = subkey + half;
    rotate_left(left, half, 1);
    rotate_left(right, half, 1);
    for (uint8_t i = 0; i < half; i++) {
        const uint8_t sum = left[i] ^ right[i];
        left[i] = right[i];
        right[i] = sum;
    }
    count_and_substitute(left, right, round);
}

static void previous_subkey(uint8_t *subkey, uint8_t half, uint8_t round)
{
    uint8_t *left = subkey, *right = subkey + half;
    count_and_substitute(left, right, round);
    for (uint8_t i = 0; i < half; i++) {
        const uint8_t sum = left[i] ^ right[i];
        right[i] = left[i];
        left[i] = sum;
    }
    rotate_left(left, half, half - 1);
    rotate_left(right, half, half - 1);
}

static void encrypt(const uint8_t *first_subkey, uint8_t key_bytes, uint8_t rounds, last_step *mix,
                    uint8_t *state)
{
    uint8_t subkey[LONGEST_KEY];
    memcpy(subkey, first_subkey, key_bytes);
    for (uint8_t round = 1; round <= rounds; round++) {
        add_round_key(state, subkey);
        sub_nibbles(state, sbox);
        rotate_left(state, BLOCK, 2);
        mix(state, subkey);
        next_subkey(subkey, key_bytes / 2, round);
    }
    add_round_key(state, subkey);
}

static void decrypt(const uint8_t *last_subkey, uint8_t key_bytes, uint8_t rounds, last_step *unmix,
                    uint8_t *state)
{
    uint8_t subkey[LONGEST_KEY];
    memcpy(subkey, last_subkey, key_bytes);
    add_round_key(state, subkey);
    for (uint8_t round = rounds; round >= 1; round--) {
        previous_subkey(subkey, key_bytes / 2, round);
        unmix(state, subkey);
        rotate_left(state, BLOCK, BLOCK - 2);
        sub_nibbles(state, sbox);
        add_round_key(state, subkey);
    }
}

#define KLEIN(name, rounds, mix, unmix) \
    void name##_encrypt_init(name##_encrypt_ctx *ctx, const uint8_t *key) \
    { \
        memcpy(ctx->subkey, key, sizeof ctx->subkey); \
    } \
    void name##_decrypt_init(name##_decrypt_ctx *ctx, const uint8_t *key) \
    { \
        memcpy(ctx->subkey, key, sizeof ctx->subkey); \
        for (uint8_t round = 1; round <= rounds; round++) \
            next_subkey(ctx->subkey, sizeof ctx->subkey / 2, round); \
    } \
    void name##_encrypt(const name##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        encrypt(ctx->subkey, sizeof ctx->subkey, rounds, mix, memmove(out, in, BLOCK)); \
    } \
    void name##_decrypt(const name##_decrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        decrypt(ctx->subkey, sizeof ctx->subkey, rounds, unmix, memmove(out, in, BLOCK)); \
    }

KLEIN(avrcipher_klein64_ref, 12, mix_nibbles, unmix_nibbles)
KLEIN(avrcipher_klein80_ref, 16, mix_nibbles, unmix_nibbles)
KLEIN(avrcipher_klein96_ref, 20, mix_nibbles, unmix_nibbles)
KLEIN(avrcipher_klein3s_ref, 12, three_layers, undo_three_layers)
