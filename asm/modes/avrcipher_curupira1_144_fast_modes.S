// SPDX-License-Identifier: MIT
// The modes of operation over avrcipher_curupira1_144_fast.S.
#include "avrcipher_modes_curupira.h"
#ifdef AVRCIPHER_ASM
_block_modes AVRCIPHER_CURUPIRA1_144_NAME(avrcipher_curupira1_144_fast), fast, 12
#endif
