// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_klein64_small.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_klein64_small, small, 8
#endif
