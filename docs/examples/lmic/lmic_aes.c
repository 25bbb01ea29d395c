// SPDX-License-Identifier: MIT
// Arduino LMIC's block function, which encrypts in place. Build this file instead of the one that defines
// lmic_aes_encrypt in your copy of LMIC.
#ifndef AVRCIPHER_PROFILE
#define AVRCIPHER_PROFILE small         // LMIC gives the key with every block, and `small` expands none
#endif
#include "avrcipher_aes128.h"

void lmic_aes_encrypt(uint8_t *data, uint8_t *key)
{
    avrcipher_aes128_encrypt_ctx ctx;
    avrcipher_aes128_encrypt_init(&ctx, key);
    avrcipher_aes128_encrypt(&ctx, data, data);
    avrcipher_wipe(&ctx, sizeof ctx);
}
