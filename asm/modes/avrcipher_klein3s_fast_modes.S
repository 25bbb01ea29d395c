// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_klein3s_fast.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_klein3s_fast, fast, 8
#endif
