// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_RIJNDAEL_REF_H
#define AVRCIPHER_RIJNDAEL_REF_H
#include "avrcipher_ref.h"

// Sizes are in bytes.
#define AVRCIPHER_RIJNDAEL_REF_ROUNDS(block, key) (((block) > (key) ? (block) : (key)) / 4 + 6)

// Both directions keep the expanded key.
#define AVRCIPHER_RIJNDAEL_REF_DECLARE(cipher, block, key) \
    typedef struct { \
        uint8_t w[(block) * (AVRCIPHER_RIJNDAEL_REF_ROUNDS(block, key) + 1)]; \
    } avrcipher_##cipher##_ref_schedule; \
    AVRCIPHER_REF_DECLARE(cipher, avrcipher_##cipher##_ref_schedule)

AVRCIPHER_RIJNDAEL_REF_DECLARE(aes128, 16, 16)
AVRCIPHER_RIJNDAEL_REF_DECLARE(aes192, 16, 24)
AVRCIPHER_RIJNDAEL_REF_DECLARE(aes256, 16, 32)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael192_128, 24, 16)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael192_192, 24, 24)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael192_256, 24, 32)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael256_128, 32, 16)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael256_192, 32, 24)
AVRCIPHER_RIJNDAEL_REF_DECLARE(rijndael256_256, 32, 32)

#endif
