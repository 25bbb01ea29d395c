// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_CURUPIRA_REF_H
#define AVRCIPHER_CURUPIRA_REF_H
#include "avrcipher_ref.h"

// The key register: its first value for encryption, its last for decryption.
typedef struct { uint8_t key[12]; } avrcipher_curupira_ref_key96;
typedef struct { uint8_t key[18]; } avrcipher_curupira_ref_key144;
typedef struct { uint8_t key[24]; } avrcipher_curupira_ref_key192;

AVRCIPHER_REF_DECLARE(curupira1_96, avrcipher_curupira_ref_key96)
AVRCIPHER_REF_DECLARE(curupira1_144, avrcipher_curupira_ref_key144)
AVRCIPHER_REF_DECLARE(curupira1_192, avrcipher_curupira_ref_key192)
AVRCIPHER_REF_DECLARE(curupira2_96, avrcipher_curupira_ref_key96)
AVRCIPHER_REF_DECLARE(curupira2_144, avrcipher_curupira_ref_key144)
AVRCIPHER_REF_DECLARE(curupira2_192, avrcipher_curupira_ref_key192)
AVRCIPHER_REF_DECLARE(curupira2eta_144, avrcipher_curupira_ref_key144)
AVRCIPHER_REF_DECLARE(curupira2eta_192, avrcipher_curupira_ref_key192)

// The parts that Marvin and LetterSoup borrow, each on 12 bytes in place: a round without its key,
// and multiplication by x^8 in the field of CURUPIRA-2's 96-bit key register.
void avrcipher_curupira_ref_unkeyed_round(uint8_t *state);
void avrcipher_curupira_ref_times_x8(uint8_t *value);

#endif
