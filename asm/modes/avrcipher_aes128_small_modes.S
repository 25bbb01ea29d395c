// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes128_small.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_modes avrcipher_aes128_small, small, 8
#endif
