// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_curupira2_144_small.S.
#include "avrcipher_modes_curupira.h"
#ifdef AVRCIPHER_ASM
_block_modes AVRCIPHER_CURUPIRA2_144_NAME(avrcipher_curupira2_144_small), small, 12
#endif
