// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_SQUARE_REF_H
#define AVRCIPHER_SQUARE_REF_H
#include "avrcipher_ref.h"

// Both directions keep the expanded key.
typedef struct { uint8_t round_keys[9][16]; } avrcipher_square_ref_schedule;

AVRCIPHER_REF_DECLARE(square, avrcipher_square_ref_schedule)

#endif
