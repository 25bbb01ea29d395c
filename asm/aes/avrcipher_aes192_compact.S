// SPDX-License-Identifier: MIT
//: cipher  = "aes192"
//: profile = "compact"
//: summary = "The round of `fast` in a loop."
//: scrambled = true
#include "avrcipher_aes_asm.h"
#ifdef AVRCIPHER_ASM
_aes_kernel avrcipher_aes192_compact, compact, 24
#endif
