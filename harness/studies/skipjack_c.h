// SPDX-License-Identifier: MIT
// What the C studies of Skipjack share: their names, the table F, and a context that is the key.
//
// They follow the two styles of the CURUPIRA-2 paper. F is a plain constant, which avr-gcc puts in SRAM.
#include <string.h>

#include "../../c_ref/avrcipher_skipjack_ref_table.h"

#define PASTE(stem, suffix) stem##suffix
#define NAMED(stem, suffix) PASTE(stem, suffix)
#define ENCRYPT NAMED(AVRCIPHER_STEM, _encrypt)
#define F avrcipher_skipjack_ref_f

enum { KEY = 10, BLOCK = 8, STEPS = 32 };

void NAMED(AVRCIPHER_STEM, _encrypt_init)(uint8_t *ctx, const uint8_t *key)
{
    memcpy(ctx, key, KEY);
}
