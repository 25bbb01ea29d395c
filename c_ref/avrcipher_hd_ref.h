// SPDX-License-Identifier: MIT
// The HD cipher is broken; it is here for research only. It reads 16 bytes and writes 36.
#ifndef AVRCIPHER_HD_REF_H
#define AVRCIPHER_HD_REF_H
#include "avrcipher_ref.h"

// Eight round keys of 16 bytes, one of 24 and two of 36.
typedef struct { uint8_t w[8 * 16 + 24 + 2 * 36]; } avrcipher_hd_ref_schedule;

AVRCIPHER_REF_DIRECTION(avrcipher_hd_ref_encrypt, avrcipher_hd_ref_schedule)

#endif
