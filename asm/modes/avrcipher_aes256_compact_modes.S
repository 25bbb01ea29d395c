// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes256_compact.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_modes avrcipher_aes256_compact, compact, 16
#endif
