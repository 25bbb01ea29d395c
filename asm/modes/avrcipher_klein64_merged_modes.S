// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_klein64_merged.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_klein64_merged, merged, 8
#endif
