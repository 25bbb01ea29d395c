// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over avrcipher_curupira2_144_fast.S.
#include "avrcipher_marvin.h"
#ifdef AVRCIPHER_ASM
#define STEM AVRCIPHER_CURUPIRA2_144_NAME(avrcipher_curupira2_144_fast)
_marvin_modes STEM, flash_page
#endif
