// SPDX-License-Identifier: MIT
//: summary      = "C in the 2008 paper's general style: pointers, and any key size."
//: chips        = ["atmega128"]
//: optimise     = "-O3"
//: encrypt_only = true
//: [[kernel]]
//: cipher = "curupira1_96"
//: profile = "c_general"
//: context_bytes = 26
//: defines = ["VERSION=1", "KEY_BYTES=12"]
//: [[kernel]]
//: cipher = "curupira1_192"
//: profile = "c_general"
//: context_bytes = 26
//: defines = ["VERSION=1", "KEY_BYTES=24"]
//: [[kernel]]
//: cipher = "curupira1_96"
//: profile = "c_general_expanded"
//: context_bytes = 133
//: defines = ["VERSION=1", "KEY_BYTES=12", "EXPANDED"]
//: summary = "As c_general, with the round keys computed beforehand."
//: [[kernel]]
//: cipher = "curupira2_96"
//: profile = "c_general"
//: context_bytes = 26
//: defines = ["VERSION=2", "KEY_BYTES=12"]
//: [[kernel]]
//: cipher = "curupira2_192"
//: profile = "c_general"
//: context_bytes = 26
//: defines = ["VERSION=2", "KEY_BYTES=24"]
//: [[kernel]]
//: cipher = "curupira2_96"
//: profile = "c_general_expanded"
//: context_bytes = 133
//: defines = ["VERSION=2", "KEY_BYTES=12", "EXPANDED"]
//: summary = "As c_general, with the round keys computed beforehand."
//
// The key size is a run-time value in everything but encrypt_init. The 192-bit builds show that.
#include "curupira_c.h"

enum { BLOCK = 12, LONGEST_KEY = 24, ROUNDS = VERSION == 1 ? KEY_BYTES * 2 / 3 + 2 : KEY_BYTES / 3 + 6 };

typedef struct {
    uint8_t bytes[LONGEST_KEY];
    uint8_t length;
    uint8_t start;                      // CURUPIRA-2 moves this rather than the bytes, as in the paper
    const uint8_t *constant;
} key_register;

static void begin(key_register *key, const uint8_t *bytes, uint8_t length)
{
    memcpy(key->bytes, bytes, length);
    key->length = length;
    key->start = 0;
    key->constant = sbox;
}

#if VERSION == 1
static void next_key(key_register *key)
{
    uint8_t *column = key->bytes, *const last = column + key->length - 3;
    const uint8_t first_b = column[1];
    uint8_t c = last[2];
    for (; column <= last; column += 3) {
        const uint8_t a = column[0] ^ *key->constant++, b = column < last ? column[4] : first_b;
        const uint8_t term = ctimes[a ^ b ^ c], next_c = column[2];
        column[0] = a ^ term;
        column[1] = b ^ term;
        column[2] = c ^ term;
        c = next_c;
    }
}

static uint8_t take(const key_register *key, uint8_t *index)
{
    return key->bytes[(*index)++];
}
#else
static void next_key(key_register *key)
{
    uint8_t index = key->start;
    const uint8_t u = key->bytes[index] ^= *key->constant++;
    key->start = index + 1 == key->length ? 0 : index + 1;
    index = (index ? index : key->length) - 1;
    key->bytes[index] ^= LOW(u);
    index = (index ? index : key->length) - 1;
    key->bytes[index] ^= HIGH(u);
}

static uint8_t take(const key_register *key, uint8_t *index)
{
    const uint8_t byte = key->bytes[*index];
    if (++*index == key->length)
        *index = 0;
    return byte;
}
#endif

static void add_selected_key(uint8_t *block, const key_register *key)
{
    uint8_t index = key->start;
    for (uint8_t *column = block; column < block + BLOCK; column += 3) {
        column[0] ^= sbox[take(key, &index)];
        column[1] ^= take(key, &index);
        column[2] ^= take(key, &index);
    }
}

static void substitute_pair(uint8_t *x, uint8_t *y)
{
    const uint8_t from_x = sbox[*x];
    *x = sbox[*y];
    *y = from_x;
}

static void substitute_and_permute(uint8_t *block)
{
    for (uint8_t i = 0; i < BLOCK; i += 3)
        block[i] = sbox[block[i]];
    substitute_pair(block + 1, block + 4);
    substitute_pair(block + 7, block + 10);
    substitute_pair(block + 2, block + 8);
    substitute_pair(block + 5, block + 11);
}

static void mix(uint8_t *block)
{
    for (uint8_t *column = block; column < block + BLOCK; column += 3) {
        const uint8_t v = xtimes[column[0] ^ column[1] ^ column[2]], w = xtimes[v];
        column[0] ^= v;
        column[1] ^= w;
        column[2] ^= v ^ w;
    }
}

#ifdef EXPANDED
typedef struct { uint8_t rounds, keys[ROUNDS + 1][BLOCK]; } context;

void ENCRYPT_INIT(context *ctx, const uint8_t *bytes)
{
    key_register key;
    begin(&key, bytes, KEY_BYTES);
    memset(ctx->keys, 0, sizeof ctx->keys);
    for (ctx->rounds = 0; add_selected_key(ctx->keys[ctx->rounds], &key), ctx->rounds < ROUNDS; ctx->rounds++)
        next_key(&key);
}

static void add_stored_key(uint8_t *block, const uint8_t *key)
{
    for (uint8_t i = 0; i < BLOCK; i++)
        block[i] ^= key[i];
}

#define FIRST_KEY() const uint8_t *key = ctx->keys[0]
#define NEXT_KEY() key += BLOCK
#define ADD_KEY() add_stored_key(out, key)
#else
typedef struct { uint8_t rounds, length, key[LONGEST_KEY]; } context;

void ENCRYPT_INIT(context *ctx, const uint8_t *key)
{
    ctx->rounds = ROUNDS;
    ctx->length = KEY_BYTES;
    memcpy(ctx->key, key, KEY_BYTES);
}

#define FIRST_KEY() key_register key; begin(&key, ctx->key, ctx->length)
#define NEXT_KEY() next_key(&key)
#define ADD_KEY() add_selected_key(out, &key)
#endif

void ENCRYPT(const context *ctx, uint8_t *out, const uint8_t *in)
{
    FIRST_KEY();
    for (uint8_t i = 0; i < BLOCK; i++)
        out[i] = in[i];
    for (uint8_t left = ctx->rounds; ADD_KEY(), left; left--) {
        substitute_and_permute(out);
        if (left > 1)
            mix(out);
        NEXT_KEY();
    }
}
