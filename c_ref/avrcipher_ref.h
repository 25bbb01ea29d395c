// SPDX-License-Identifier: MIT
// What the C references share: their interface, which is the kernels', and GF(2^8).
#ifndef AVRCIPHER_REF_H
#define AVRCIPHER_REF_H

#include <stdint.h>
#include <string.h>

// Declares avrcipher_<cipher>_ref_{encrypt,decrypt}{,_init,_ctx}. One context type serves both ways.
#define AVRCIPHER_REF_DECLARE(cipher, context) \
    AVRCIPHER_REF_DIRECTION(avrcipher_##cipher##_ref_encrypt, context) \
    AVRCIPHER_REF_DIRECTION(avrcipher_##cipher##_ref_decrypt, context)

#define AVRCIPHER_REF_DIRECTION(name, context) \
    typedef context name##_ctx; \
    void name##_init(name##_ctx *ctx, const uint8_t *key); \
    void name(const name##_ctx *ctx, uint8_t *out, const uint8_t *in);

// 2x modulo x^8 + `low_terms`.
static inline uint8_t avrcipher_ref_double(uint8_t x, uint8_t low_terms)
{
    return (uint8_t)((x << 1) ^ (-(x >> 7) & low_terms));
}

// Rijndael's MixColumns on one column: y[i] = 2 x[i] + 3 x[i+1] + x[i+2] + x[i+3].
static inline void avrcipher_ref_mix_column(uint8_t x[4])
{
    const uint8_t sum = x[0] ^ x[1] ^ x[2] ^ x[3], first = x[0];
    for (uint8_t i = 0; i < 4; i++)
        x[i] ^= sum ^ avrcipher_ref_double(x[i] ^ (i < 3 ? x[i + 1] : first), 0x1b);
}

// InvMixColumns: its matrix is that of MixColumns times the circulant (5 0 4 0).
static inline void avrcipher_ref_unmix_column(uint8_t x[4])
{
    for (uint8_t i = 0; i < 2; i++) {
        const uint8_t times4 = avrcipher_ref_double(avrcipher_ref_double(x[i] ^ x[i + 2], 0x1b), 0x1b);
        x[i] ^= times4;
        x[i + 2] ^= times4;
    }
    avrcipher_ref_mix_column(x);
}

#endif
