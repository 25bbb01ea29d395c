// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_curupira2_144_turbo.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_curupira2_144_turbo, turbo, 12
#endif
