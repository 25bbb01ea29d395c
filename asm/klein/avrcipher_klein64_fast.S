// SPDX-License-Identifier: MIT
//: cipher  = "klein64"
//: profile = "fast"
//: summary = "Unrolled, with the key schedule on the fly and two tables in flash."
#include "avrcipher_klein_asm.h"
#ifdef AVRCIPHER_ASM
_klein_fast avrcipher_klein64_fast
#endif
