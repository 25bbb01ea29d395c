// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_curupira1_192_small.S.
#include "avrcipher_modes_curupira.h"
#ifdef AVRCIPHER_ASM
_block_modes AVRCIPHER_CURUPIRA1_192_NAME(avrcipher_curupira1_192_small), small, 12
#endif
