// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_square_small.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_square_small, small, 16
#endif
