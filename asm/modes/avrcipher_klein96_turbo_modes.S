// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_klein96_turbo.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_klein96_turbo, turbo, 8
#endif
