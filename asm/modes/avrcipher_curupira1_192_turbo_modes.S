// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_curupira1_192_turbo.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_curupira1_192_turbo, turbo, 12
#endif
