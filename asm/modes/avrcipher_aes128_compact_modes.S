// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes128_compact.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_modes avrcipher_aes128_compact, compact, 8
#endif
