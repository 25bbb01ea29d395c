// SPDX-License-Identifier: MIT
// The one block function that Arduino LMIC's CTR and CMAC code calls. Build this file in place of
// LMIC's src/aes/ideetron folder, and do not define USE_ORIGINAL_AES.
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
