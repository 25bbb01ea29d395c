// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_bksq96_merged.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_bksq96_merged, merged, 12
#endif
