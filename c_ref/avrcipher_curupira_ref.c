// SPDX-License-Identifier: MIT
// CURUPIRA-1 (Barreto and Simplicio, SBRC 2007) and CURUPIRA-2 (Simplicio, Barreto, Carvalho, Margi and
// Naslund, PiLBA 2008). One data path, three key schedules. Byte 3j + i is row i of column j.
//: reference = ["curupira1_96", "curupira1_144", "curupira1_192",
//:              "curupira2_96", "curupira2_144", "curupira2_192",
//:              "curupira2eta_144", "curupira2eta_192"]
#include "avrcipher_curupira_ref.h"

enum { BLOCK = 12, LONGEST_KEY = 24 };

// Three layers of the 4-bit boxes P and Q. Between layers the nibbles trade their inner bit pairs.
static uint8_t sbox(uint8_t x)
{
    static const uint8_t p[16] = {3, 15, 14, 0, 5, 4, 11, 12, 13, 10, 9, 6, 7, 8, 2, 1};
    static const uint8_t q[16] = {9, 14, 5, 6, 10, 2, 3, 12, 15, 0, 4, 13, 7, 11, 1, 8};
    uint8_t high = p[x >> 4], low = q[x & 15];
    const uint8_t middle_high = q[(high & 12) | low >> 2], middle_low = p[(high & 3) << 2 | (low & 3)];
    high = p[(middle_high & 12) | middle_low >> 2];
    low = q[(middle_high & 3) << 2 | (middle_low & 3)];
    return (uint8_t)(high << 4 | low);
}

static uint8_t xtimes(uint8_t x)
{
    return avrcipher_ref_double(x, 0x4d);
}

// Times c = x^4 + x^3 + x^2, a cube root of unity.
static uint8_t ctimes(uint8_t x)
{
    return xtimes(xtimes(xtimes(xtimes(x) ^ x) ^ x));
}

// The data path. Each step is its own inverse.

// Gamma, then pi: row i of column j comes from column i ^ j.
static void substitute_and_permute(uint8_t *state)
{
    uint8_t old[BLOCK];
    memcpy(old, state, BLOCK);
    for (uint8_t column = 0; column < 4; column++)
        for (uint8_t row = 0; row < 3; row++)
            state[3 * column + row] = sbox(old[3 * (column ^ row) + row]);
}

// Theta: each column times the matrix with rows (3 2 2), (4 5 4), (6 6 7).
static void mix(uint8_t *state)
{
    for (uint8_t *x = state; x < state + BLOCK; x += 3) {
        const uint8_t v = xtimes(x[0] ^ x[1] ^ x[2]), w = xtimes(v);
        x[0] ^= v;
        x[1] ^= w;
        x[2] ^= v ^ w;
    }
}

// Phi and sigma: the round key is 12 bytes of the register, with the S-box on row 0.
static void add_round_key(uint8_t *state, const uint8_t *selected)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        state[i] ^= i % 3 == 0 ? sbox(selected[i]) : selected[i];
}

// The key schedules. Step r turns register r - 1 into register r, and its inverse turns it back.

typedef struct variant variant;
typedef void schedule_step(const variant *cipher, uint8_t *key, uint8_t round);
struct variant {
    schedule_step *forward, *backward;
    uint8_t key_bytes, rounds;
    uint8_t tap;                        // CURUPIRA-2: the byte that takes the high half of the feedback
    uint8_t selected;                   // Where the round key starts in the register
};

// Rotate `count` bytes that lie `stride` apart by one place, toward the first or toward the last.
static void rotate_down(uint8_t *bytes, uint8_t count, uint8_t stride)
{
    const uint8_t first = bytes[0];
    for (; count > 1; count--, bytes += stride)
        bytes[0] = bytes[stride];
    bytes[0] = first;
}

static void rotate_up(uint8_t *bytes, uint8_t count, uint8_t stride)
{
    uint8_t carried = bytes[(count - 1) * stride];
    for (uint8_t i = 0; i < count; i++) {
        const uint8_t displaced = bytes[i * stride];
        bytes[i * stride] = carried;
        carried = displaced;
    }
}

static void add_constants(uint8_t *key, uint8_t columns, uint8_t round)
{
    for (uint8_t j = 0; j < columns; j++)
        key[3 * j] ^= sbox((uint8_t)(columns * (round - 1) + j));
}

// Mu adds c times a column's sum to its three bytes; its inverse adds c + 1 times the sum.
static void diffuse(uint8_t *key, uint8_t columns, uint8_t inverse)
{
    for (uint8_t *x = key; x < key + 3 * columns; x += 3) {
        const uint8_t sum = x[0] ^ x[1] ^ x[2], term = inverse ? ctimes(sum) ^ sum : ctimes(sum);
        for (uint8_t row = 0; row < 3; row++)
            x[row] ^= term;
    }
}

static void curupira1_forward(const variant *cipher, uint8_t *key, uint8_t round)
{
    const uint8_t columns = cipher->key_bytes / 3;
    add_constants(key, columns, round);
    rotate_down(key + 1, columns, 3);
    rotate_up(key + 2, columns, 3);
    diffuse(key, columns, 0);
}

static void curupira1_backward(const variant *cipher, uint8_t *key, uint8_t round)
{
    const uint8_t columns = cipher->key_bytes / 3;
    diffuse(key, columns, 1);
    rotate_down(key + 2, columns, 3);
    rotate_up(key + 1, columns, 3);
    add_constants(key, columns, round);
}

// Add u (x^8 + x^5 + x^3) to two bytes, the more significant first.
static void feed_back(uint8_t *pair, uint8_t u)
{
    pair[0] ^= u ^ u >> 3 ^ u >> 5;
    pair[1] ^= (uint8_t)(u << 3 ^ u << 5);
}

// Eta folds the bytes ahead of the round key onto it, mirrored. With none ahead it does nothing.
static void eta(uint8_t *key, uint8_t selected)
{
    for (uint8_t i = 0; i < selected; i++)
        key[selected + i] ^= key[selected - 1 - i];
}

static void curupira2_forward(const variant *cipher, uint8_t *key, uint8_t round)
{
    key[0] ^= sbox(round - 1);
    rotate_down(key, cipher->key_bytes, 1);
    feed_back(key + cipher->tap, key[cipher->key_bytes - 1]);
    eta(key, cipher->selected);
}

static void curupira2_backward(const variant *cipher, uint8_t *key, uint8_t round)
{
    eta(key, cipher->selected);
    feed_back(key + cipher->tap, key[cipher->key_bytes - 1]);
    rotate_up(key, cipher->key_bytes, 1);
    key[0] ^= sbox(round - 1);
}

// The cipher.

static void encrypt(const variant *cipher, const uint8_t *first_key, uint8_t *state)
{
    uint8_t key[LONGEST_KEY];
    memcpy(key, first_key, cipher->key_bytes);
    add_round_key(state, key + cipher->selected);
    for (uint8_t round = 1; round <= cipher->rounds; round++) {
        substitute_and_permute(state);
        if (round < cipher->rounds)
            mix(state);
        cipher->forward(cipher, key, round);
        add_round_key(state, key + cipher->selected);
    }
}

static void decrypt(const variant *cipher, const uint8_t *last_key, uint8_t *state)
{
    uint8_t key[LONGEST_KEY];
    memcpy(key, last_key, cipher->key_bytes);
    for (uint8_t round = cipher->rounds; round >= 1; round--) {
        add_round_key(state, key + cipher->selected);
        cipher->backward(cipher, key, round);
        if (round < cipher->rounds)
            mix(state);
        substitute_and_permute(state);
    }
    add_round_key(state, key + cipher->selected);
}

void avrcipher_curupira_ref_unkeyed_round(uint8_t *state)
{
    substitute_and_permute(state);
    mix(state);
}

void avrcipher_curupira_ref_times_x8(uint8_t *value)
{
    rotate_down(value, BLOCK, 1);
    feed_back(value + BLOCK - 3, value[BLOCK - 1]);
}

#define CURUPIRA(id, schedule, ...) \
    static const variant id = {schedule##_forward, schedule##_backward, __VA_ARGS__}; \
    CALLS(id, avrcipher_##id##_ref)

#define CALLS(cipher, name) \
    void name##_encrypt_init(name##_encrypt_ctx *ctx, const uint8_t *key) \
    { \
        memcpy(ctx->key, key, sizeof ctx->key); \
    } \
    void name##_decrypt_init(name##_decrypt_ctx *ctx, const uint8_t *key) \
    { \
        memcpy(ctx->key, key, sizeof ctx->key); \
        for (uint8_t round = 1; round <= cipher.rounds; round++) \
            cipher.forward(&cipher, ctx->key, round); \
    } \
    void name##_encrypt(const name##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        encrypt(&cipher, ctx->key, memmove(out, in, BLOCK)); \
    } \
    void name##_decrypt(const name##_decrypt_ctx *ctx, uint8_t *out, const uint8_t *in) \
    { \
        decrypt(&cipher, ctx->key, memmove(out, in, BLOCK)); \
    }

CURUPIRA(curupira1_96, curupira1, .key_bytes = 12, .rounds = 10)
CURUPIRA(curupira1_144, curupira1, .key_bytes = 18, .rounds = 14)
CURUPIRA(curupira1_192, curupira1, .key_bytes = 24, .rounds = 18)
CURUPIRA(curupira2_96, curupira2, .key_bytes = 12, .rounds = 10, .tap = 9)
CURUPIRA(curupira2_144, curupira2, .key_bytes = 18, .rounds = 12, .tap = 15)
CURUPIRA(curupira2_192, curupira2, .key_bytes = 24, .rounds = 14, .tap = 21)
CURUPIRA(curupira2eta_144, curupira2, .key_bytes = 18, .rounds = 14, .tap = 10, .selected = 6)
CURUPIRA(curupira2eta_192, curupira2, .key_bytes = 24, .rounds = 18, .tap = 17, .selected = 12)
