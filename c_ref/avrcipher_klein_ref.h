// SPDX-License-Identifier: MIT
#ifndef AVRCIPHER_KLEIN_REF_H
#define AVRCIPHER_KLEIN_REF_H
#include "avrcipher_ref.h"

// The first subkey for encryption, the last for decryption.
typedef struct { uint8_t subkey[8]; } avrcipher_klein64_ref_subkey;
typedef struct { uint8_t subkey[10]; } avrcipher_klein80_ref_subkey;
typedef struct { uint8_t subkey[12]; } avrcipher_klein96_ref_subkey;

AVRCIPHER_REF_DECLARE(klein64, avrcipher_klein64_ref_subkey)
AVRCIPHER_REF_DECLARE(klein80, avrcipher_klein80_ref_subkey)
AVRCIPHER_REF_DECLARE(klein96, avrcipher_klein96_ref_subkey)
AVRCIPHER_REF_DECLARE(klein3s, avrcipher_klein64_ref_subkey)

#endif
