// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over any CURUPIRA reference. The arguments and results are those of the
// library's calls (asm/avrcipher_curupira.h), with a keyed cipher in place of the context.
#ifndef AVRCIPHER_MARVIN_REF_H
#define AVRCIPHER_MARVIN_REF_H
#include "avrcipher_curupira_ref.h"

typedef struct {
    void (*encrypt)(const void *ctx, uint8_t *out, const uint8_t *in);
    const void *ctx;
} avrcipher_marvin_ref_cipher;

int8_t avrcipher_marvin_ref(const avrcipher_marvin_ref_cipher *cipher, uint8_t *tag, const uint8_t *in,
                            size_t len, uint8_t tag_len);
int8_t avrcipher_lettersoup_ref_seal(const avrcipher_marvin_ref_cipher *cipher, const uint8_t *nonce,
                                     uint8_t nonce_len, const uint8_t *aad, size_t aad_len, uint8_t *out,
                                     const uint8_t *in, size_t len, uint8_t tag_len);
int8_t avrcipher_lettersoup_ref_open(const avrcipher_marvin_ref_cipher *cipher, const uint8_t *nonce,
                                     uint8_t nonce_len, const uint8_t *aad, size_t aad_len, uint8_t *out,
                                     const uint8_t *in, size_t len, uint8_t tag_len);

#endif
