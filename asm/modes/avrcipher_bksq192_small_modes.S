// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_bksq192_small.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_bksq192_small, small, 12
#endif
