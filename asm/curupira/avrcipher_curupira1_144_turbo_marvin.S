// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over avrcipher_curupira1_144_turbo.S.
#include "avrcipher_marvin.h"
#ifdef AVRCIPHER_ASM
#define STEM AVRCIPHER_CURUPIRA1_144_NAME(avrcipher_curupira1_144_turbo)
_marvin_modes STEM, sram_page
#endif
