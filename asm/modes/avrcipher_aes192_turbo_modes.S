// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes192_turbo.S.
#include "avrcipher_modes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_modes avrcipher_aes192_turbo, turbo
#endif
