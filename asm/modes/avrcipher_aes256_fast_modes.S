// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes256_fast.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_modes avrcipher_aes256_fast, fast, 16
#endif
