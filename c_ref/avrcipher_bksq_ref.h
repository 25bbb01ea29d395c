// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_BKSQ_REF_H
#define AVRCIPHER_BKSQ_REF_H
#include "avrcipher_ref.h"

// Both directions keep the expanded key: one round key more than there are rounds.
#define AVRCIPHER_BKSQ_REF_DECLARE(cipher, rounds) \
    typedef struct { uint8_t w[12 * ((rounds) + 1)]; } avrcipher_##cipher##_ref_schedule; \
    AVRCIPHER_REF_DECLARE(cipher, avrcipher_##cipher##_ref_schedule)

AVRCIPHER_BKSQ_REF_DECLARE(bksq96, 10)
AVRCIPHER_BKSQ_REF_DECLARE(bksq144, 14)
AVRCIPHER_BKSQ_REF_DECLARE(bksq192, 18)

#endif
