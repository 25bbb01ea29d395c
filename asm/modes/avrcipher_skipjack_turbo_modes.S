// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_skipjack_turbo.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_skipjack_turbo, turbo, 8
#endif
