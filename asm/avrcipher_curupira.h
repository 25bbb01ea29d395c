// SPDX-License-Identifier: MIT
// What the CURUPIRA headers share. Include the cipher's own header, such as avrcipher_curupira1_96.h.
#ifndef AVRCIPHER_CURUPIRA_H
#define AVRCIPHER_CURUPIRA_H
#include "avrcipher.h"
#include "avrcipher_curupira_rounds.h"

#define AVRCIPHER_CURUPIRA_KERNEL(cipher, profile, context_bytes) \
    AVRCIPHER_KERNEL(cipher, profile, context_bytes, context_bytes)

#define AVRCIPHER_CURUPIRA_SHORT_NAMES(cipher, profile) AVRCIPHER_SHORT_NAMES(cipher, profile)

#endif
