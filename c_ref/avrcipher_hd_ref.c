// SPDX-License-Identifier: MIT
// The High Diffusion cipher (Mathur and Subbalakshmi, "Energy efficient wireless encryption"), as
// docs/ciphers/hd.md reads the paper. It is broken: for research only.
//: reference = ["hd"]
#include "avrcipher_hd_ref.h"
#include "avrcipher_rijndael_ref_key.h"

enum { KEY_BYTES = 36, LONGEST_STATE = 36, ROUNDS = 10, FIRST_EXPANDING_ROUND = 8 };

// The generator matrix G. Rounds 1 to 7 use its first four columns.
static const uint8_t generator[4][6] = {
    {1, 1, 3, 2, 189, 71},
    {2, 1, 1, 3, 169, 27},
    {3, 2, 1, 1, 192, 209},
    {1, 3, 2, 1, 91, 179},
};

// A matrix, stored column after column.
typedef struct {
    uint8_t rows, columns, bytes[LONGEST_STATE];
} matrix;

// The product in Rijndael's field. Only the factor, which is public, steers the loop.
static uint8_t multiply(uint8_t x, uint8_t factor)
{
    uint8_t product = 0;
    for (; factor; factor >>= 1, x = avrcipher_ref_double(x, 0x1b))
        if (factor & 1)
            product ^= x;
    return product;
}

// Returns the rest of the expanded key.
static const uint8_t *mix_key(matrix *state, const uint8_t *w)
{
    for (uint8_t i = 0; i < state->rows * state->columns; i++)
        state->bytes[i] ^= *w++;
    return w;
}

static void substitute_and_transpose(matrix *state)
{
    const matrix old = *state;
    uint8_t *next = state->bytes;
    state->rows = old.columns;
    state->columns = old.rows;
    for (uint8_t row = 0; row < old.rows; row++)
        for (uint8_t column = 0; column < old.columns; column++)
            *next++ = avrcipher_ref_sbox[old.bytes[column * old.rows + row]];
}

// Replace each column x, which has four bytes, by the first `length` bytes of x G.
static void encode(matrix *state, uint8_t length)
{
    const matrix old = *state;
    uint8_t *next = state->bytes;
    state->rows = length;
    for (uint8_t column = 0; column < old.columns; column++)
        for (uint8_t j = 0; j < length; j++) {
            uint8_t sum = 0;
            for (uint8_t i = 0; i < 4; i++)
                sum ^= multiply(old.bytes[4 * column + i], generator[i][j]);
            *next++ = sum;
        }
}

void avrcipher_hd_ref_encrypt_init(avrcipher_hd_ref_encrypt_ctx *ctx, const uint8_t *key)
{
    avrcipher_ref_expand_key(ctx->w, sizeof ctx->w, key, KEY_BYTES);
}

void avrcipher_hd_ref_encrypt(const avrcipher_hd_ref_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in)
{
    matrix state = {4, 4, {0}};
    memcpy(state.bytes, in, 16);
    const uint8_t *w = mix_key(&state, ctx->w);
    for (uint8_t round = 1; round <= ROUNDS; round++) {
        substitute_and_transpose(&state);
        if (round < ROUNDS)
            encode(&state, round < FIRST_EXPANDING_ROUND ? 4 : 6);
        w = mix_key(&state, w);
    }
    memcpy(out, state.bytes, sizeof state.bytes);
}
