// SPDX-License-Identifier: MIT
// The calls that only AES has, for its three headers. Include one of those, not this file.
#ifndef AVRCIPHER_AES_CALLS_H
#define AVRCIPHER_AES_CALLS_H

// Encrypt one block, with a pseudo-random number of dummy instructions before each round. The
// numbers come from *seed alone, which the call advances; any value will do, so start it from a
// source of noise. This shifts power traces in time. It is not claimed to defeat power analysis.
#define AVRCIPHER_AES_SCRAMBLED(cipher, profile) \
    AVRCIPHER_EXTERN void avrcipher_##cipher##_##profile##_encrypt_scrambled( \
        const avrcipher_##cipher##_##profile##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in, \
        uint16_t *seed);

#define AVRCIPHER_AES_SHORT_SCRAMBLED(cipher, profile) AVRCIPHER_AES_SHORT_SCRAMBLED_OF(cipher, profile)
#define AVRCIPHER_AES_SHORT_SCRAMBLED_OF(cipher, profile) \
    AVRCIPHER_EXTERN void avrcipher_##cipher##_encrypt_scrambled( \
        const avrcipher_##cipher##_encrypt_ctx *ctx, uint8_t *out, const uint8_t *in, uint16_t *seed) \
        __asm__("avrcipher_" #cipher "_" #profile "_encrypt_scrambled");

// Encrypt one block under the key that the `baked` source was assembled with. Anyone who can read
// the flash can read that key, so set the lock bits.
#define AVRCIPHER_AES_BAKED(cipher) \
    AVRCIPHER_EXTERN void avrcipher_##cipher##_baked_encrypt(uint8_t *out, const uint8_t *in); \
    AVRCIPHER_BAKED_MODES(avrcipher_##cipher, avrcipher_##cipher##_baked)

#define AVRCIPHER_AES_BAKED_NAMED(cipher, name) AVRCIPHER_AES_BAKED_NAMED_OF(cipher, name)
#define AVRCIPHER_AES_BAKED_NAMED_OF(cipher, name) \
    AVRCIPHER_EXTERN void avrcipher_##cipher##_baked_##name##_encrypt(uint8_t *out, const uint8_t *in); \
    AVRCIPHER_BAKED_MODES(avrcipher_##cipher, avrcipher_##cipher##_baked_##name)

#endif
