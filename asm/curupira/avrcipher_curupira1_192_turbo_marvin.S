// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over avrcipher_curupira1_192_turbo.S.
#include "avrcipher_marvin.h"
#ifdef AVRCIPHER_ASM
#define STEM AVRCIPHER_CURUPIRA1_192_NAME(avrcipher_curupira1_192_turbo)
_marvin_modes STEM, sram_page
#endif
