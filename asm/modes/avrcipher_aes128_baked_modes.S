// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes128_baked.S. Build both with the same defines.
#include "avrcipher_modes_asm.h"
#if defined(AVRCIPHER_ASM) && defined(AVRCIPHER_AES128_KEY)
#ifdef AVRCIPHER_AES128_KEY_NAME
_aes_named_modes avrcipher_aes128_baked, AVRCIPHER_AES128_KEY_NAME, 8
#else
_aes_modes avrcipher_aes128_baked, baked, 8
#endif
#endif
