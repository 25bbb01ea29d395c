// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_aes192_baked.S. Build both with the same defines.
#include "avrcipher_modes_asm.h"
#if defined(AVRCIPHER_ASM) && defined(AVRCIPHER_AES192_KEY)
#ifdef AVRCIPHER_AES192_KEY_NAME
_aes_named_modes avrcipher_aes192_baked, AVRCIPHER_AES192_KEY_NAME
#else
_aes_modes avrcipher_aes192_baked, baked
#endif
#endif
