// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over avrcipher_curupira2_192_small.S.
#include "avrcipher_marvin.h"
#ifdef AVRCIPHER_ASM
#define STEM AVRCIPHER_CURUPIRA2_192_NAME(avrcipher_curupira2_192_small)
_marvin_modes STEM, flash_packed
#endif
