// SPDX-License-Identifier: MIT
// The Marvin MAC and LetterSoup authenticated encryption, by CURUPIRA's designers, for its 12-byte block.
#include "avrcipher_marvin_ref.h"

#include "../asm/avrcipher_errors.h"

enum { BLOCK = 12 };
typedef avrcipher_marvin_ref_cipher keyed;

static void add(uint8_t *to, const uint8_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] ^= from[i];
}

static size_t piece(size_t left)
{
    return left < BLOCK ? left : BLOCK;
}

static int valid_tag_length(uint8_t tag_len)
{
    return tag_len >= 1 && tag_len <= BLOCK;
}

static void scramble(uint8_t *block)
{
    for (uint8_t round = 0; round < 4; round++)
        avrcipher_curupira_ref_unkeyed_round(block);
}

// The number of bits that the tag leaves out, then a 1 bit, moved to the top of a byte.
static uint8_t marker(uint8_t tag_len)
{
    uint8_t bits = (uint8_t)(8 * (BLOCK - tag_len) << 1 | 1);
    while (!(bits & 0x80))
        bits = (uint8_t)(bits << 1);
    return bits;
}

static void absorb(uint8_t *sum, const uint8_t *seed, const uint8_t *data, size_t len, uint8_t tag_len)
{
    uint8_t offset[BLOCK], block[BLOCK];
    memcpy(sum, seed, BLOCK);
    memcpy(offset, seed, BLOCK);
    for (size_t at = 0; at < len; at += piece(len - at)) {
        avrcipher_curupira_ref_times_x8(offset);
        memcpy(block, offset, BLOCK);
        add(block, data + at, piece(len - at));
        scramble(block);
        add(sum, block, BLOCK);
    }
    sum[0] ^= marker(tag_len);
    sum[BLOCK - 1] ^= (uint8_t)(len << 3);   // The length in bits, big-endian
    for (size_t i = BLOCK - 2, rest = len >> 5; rest; i--, rest >>= 8)
        sum[i] ^= (uint8_t)rest;
}

static void make_seed(const keyed *cipher, uint8_t *seed, const uint8_t *block)
{
    cipher->encrypt(cipher->ctx, seed, block);
    add(seed, block, BLOCK);
}

int8_t avrcipher_marvin_ref(const keyed *cipher, uint8_t *tag, const uint8_t *in, size_t len, uint8_t tag_len)
{
    static const uint8_t constant[BLOCK] = {[BLOCK - 1] = 0x2a};
    uint8_t seed[BLOCK], sum[BLOCK];
    if (!valid_tag_length(tag_len))
        return AVRCIPHER_ERROR_TAG_LENGTH;
    make_seed(cipher, seed, constant);
    absorb(sum, seed, in, len, tag_len);
    cipher->encrypt(cipher->ctx, sum, sum);
    memcpy(tag, sum, tag_len);
    return AVRCIPHER_OK;
}

static void add_key_stream(const keyed *cipher, const uint8_t *seed, uint8_t *out, const uint8_t *in,
                           size_t len)
{
    uint8_t offset[BLOCK], block[BLOCK];
    memcpy(offset, seed, BLOCK);
    for (size_t at = 0; at < len; at += piece(len - at)) {
        avrcipher_curupira_ref_times_x8(offset);
        cipher->encrypt(cipher->ctx, block, offset);
        add(block, in + at, piece(len - at));
        memcpy(out + at, block, piece(len - at));
    }
}

// A whole block, of which the tag is the first bytes.
static void make_tag(const keyed *cipher, uint8_t *sum, const uint8_t *seed, const uint8_t *aad,
                     size_t aad_len, const uint8_t *ciphertext, size_t len, uint8_t tag_len)
{
    absorb(sum, seed, ciphertext, len, tag_len);
    if (aad_len) {
        uint8_t aad_seed[BLOCK] = {0}, aad_sum[BLOCK];
        cipher->encrypt(cipher->ctx, aad_seed, aad_seed);
        absorb(aad_sum, aad_seed, aad, aad_len, tag_len);
        scramble(aad_sum);
        add(sum, aad_sum, BLOCK);
    }
    cipher->encrypt(cipher->ctx, sum, sum);
}

static int8_t begin(const keyed *cipher, uint8_t *seed, const uint8_t *nonce, uint8_t nonce_len,
                    uint8_t tag_len)
{
    if (nonce_len != BLOCK)
        return AVRCIPHER_ERROR_NONCE_LENGTH;
    if (!valid_tag_length(tag_len))
        return AVRCIPHER_ERROR_TAG_LENGTH;
    make_seed(cipher, seed, nonce);
    return AVRCIPHER_OK;
}

int8_t avrcipher_lettersoup_ref_seal(const keyed *cipher, const uint8_t *nonce, uint8_t nonce_len,
                                     const uint8_t *aad, size_t aad_len, uint8_t *out, const uint8_t *in,
                                     size_t len, uint8_t tag_len)
{
    uint8_t seed[BLOCK], tag[BLOCK];
    const int8_t error = begin(cipher, seed, nonce, nonce_len, tag_len);
    if (error)
        return error;
    add_key_stream(cipher, seed, out, in, len);
    make_tag(cipher, tag, seed, aad, aad_len, out, len, tag_len);
    memcpy(out + len, tag, tag_len);
    return AVRCIPHER_OK;
}

int8_t avrcipher_lettersoup_ref_open(const keyed *cipher, const uint8_t *nonce, uint8_t nonce_len,
                                     const uint8_t *aad, size_t aad_len, uint8_t *out, const uint8_t *in,
                                     size_t len, uint8_t tag_len)
{
    uint8_t seed[BLOCK], tag[BLOCK], difference = 0;
    const int8_t error = begin(cipher, seed, nonce, nonce_len, tag_len);
    if (error)
        return error;
    make_tag(cipher, tag, seed, aad, aad_len, in, len, tag_len);
    for (uint8_t i = 0; i < tag_len; i++)
        difference |= tag[i] ^ in[len + i];
    if (difference) {
        memset(out, 0, len);
        return AVRCIPHER_ERROR_TAG;
    }
    add_key_stream(cipher, seed, out, in, len);
    return AVRCIPHER_OK;
}
