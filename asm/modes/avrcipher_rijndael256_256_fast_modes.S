// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_rijndael256_256_fast.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_block_modes avrcipher_rijndael256_256_fast, fast, 32
#endif
