// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_SKIPJACK_REF_H
#define AVRCIPHER_SKIPJACK_REF_H
#include "avrcipher_ref.h"

// Skipjack has no key schedule.
typedef struct { uint8_t key[10]; } avrcipher_skipjack_ref_key;

AVRCIPHER_REF_DECLARE(skipjack, avrcipher_skipjack_ref_key)

#endif
