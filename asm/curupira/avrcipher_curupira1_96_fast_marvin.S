// SPDX-License-Identifier: MIT
// Marvin and LetterSoup over avrcipher_curupira1_96_fast.S.
#include "avrcipher_marvin.h"
#ifdef AVRCIPHER_ASM
_marvin_modes avrcipher_curupira1_96_fast, flash_page
#endif
