// SPDX-License-Identifier: MIT
// Skipjack (NSA, 1998). The block is four 16-bit words a, b, c, d, each stored high byte first.
//: reference = ["skipjack"]
#include "avrcipher_skipjack_ref.h"
#include "avrcipher_skipjack_ref_table.h"

enum { KEY = 10, STEPS = 32 };

typedef struct { uint16_t a, b, c, d; } words;

// Round i = 0 .. 3 of the Feistel network in step n. Even rounds change the high byte, odd ones the
// low byte, and each undoes itself.
static uint16_t feistel(uint16_t word, const uint8_t *key, uint8_t n, uint8_t i)
{
    const uint8_t key_byte = key[(uint8_t)(4 * (n - 1) + i) % KEY];
    if (i & 1)
        return word ^ avrcipher_skipjack_ref_f[(word >> 8) ^ key_byte];
    return word ^ (uint16_t)((unsigned)avrcipher_skipjack_ref_f[(word & 0xff) ^ key_byte] << 8);
}

static uint16_t g(uint16_t word, const uint8_t *key, uint8_t n)
{
    for (uint8_t i = 0; i < 4; i++)
        word = feistel(word, key, n, i);
    return word;
}

static uint16_t inverse_g(uint16_t word, const uint8_t *key, uint8_t n)
{
    for (uint8_t i = 4; i-- > 0;)
        word = feistel(word, key, n, i);
    return word;
}

// Steps 1-8 and 17-24 follow rule A, the others rule B.
static int follows_rule_a(uint8_t n)
{
    return ((n - 1) & 8) == 0;
}

static uint16_t load_word(const uint8_t *bytes)
{
    return (uint16_t)((unsigned)bytes[0] << 8 | bytes[1]);
}

static words load(const uint8_t *in)
{
    return (words){load_word(in), load_word(in + 2), load_word(in + 4), load_word(in + 6)};
}

static void store(uint8_t *out, words w)
{
    const uint16_t in_order[4] = {w.a, w.b, w.c, w.d};
    for (uint8_t i = 0; i < 4; i++) {
        out[2 * i] = (uint8_t)(in_order[i] >> 8);
        out[2 * i + 1] = (uint8_t)in_order[i];
    }
}

void avrcipher_skipjack_ref_encrypt_init(avrcipher_skipjack_ref_encrypt_ctx *ctx, const uint8_t *key)
{
    memcpy(ctx->key, key, KEY);
}

void avrcipher_skipjack_ref_decrypt_init(avrcipher_skipjack_ref_decrypt_ctx *ctx, const uint8_t *key)
{
    memcpy(ctx->key, key, KEY);
}

void avrcipher_skipjack_ref_encrypt(const avrcipher_skipjack_ref_encrypt_ctx *ctx, uint8_t *out,
                                    const uint8_t *in)
{
    words w = load(in);
    for (uint8_t n = 1; n <= STEPS; n++) {
        const uint16_t next = g(w.a, ctx->key, n);
        if (follows_rule_a(n))
            w = (words){next ^ w.d ^ n, next, w.b, w.c};
        else
            w = (words){w.d, next, w.a ^ w.b ^ n, w.c};
    }
    store(out, w);
}

void avrcipher_skipjack_ref_decrypt(const avrcipher_skipjack_ref_decrypt_ctx *ctx, uint8_t *out,
                                    const uint8_t *in)
{
    words w = load(in);
    for (uint8_t n = STEPS; n >= 1; n--) {
        const uint16_t previous = inverse_g(w.b, ctx->key, n);
        if (follows_rule_a(n))
            w = (words){previous, w.c, w.d, w.a ^ w.b ^ n};
        else
            w = (words){previous, previous ^ w.c ^ n, w.d, w.a};
    }
    store(out, w);
}
